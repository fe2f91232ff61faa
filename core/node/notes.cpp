#include "core/node/notes.hpp"

#include <fmt/format.h>

#include "core/system/error.hpp"
#include "core/system/hash.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

constexpr const char* kNotesFolder = "notes";

struct LeftNote {
  static constexpr int kVersion = 1;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(LeftNote, (), (text))

std::string TidyNote(const std::string& note) {
  RequireUtf8(note, "the note");
  return std::string(Trim(Normalized(note)));
}

}  // namespace

std::optional<Noted> NoteFor(const Progress& progress, const std::string& note) {
  const std::string text = TidyNote(note);
  const Strings& notes = progress.notes;
  if (text.empty() || (!notes.empty() && notes.back() == text)) return std::nullopt;
  return Noted{text};
}

void LeaveNote(const fs::path& directory, const std::string& note) {
  const std::string text = TidyNote(note);
  if (text.empty()) throw BadUsage("the note is empty", "say what the agents should know");
  const Strings earlier = NotesLeftIn(directory);
  if (Has(earlier, text)) return;
  if (Join(earlier, "").size() + text.size() > kMaxNotesBytes) {
    throw Refused(
        fmt::format("the notes on one piece of work may take {} bytes in all", kMaxNotesBytes),
        "shorten it; long material can go in a file in the repository");
  }
  fs::create_directories(directory / kNotesFolder);
  // The hash keeps apart two notes that are left at the same moment.
  const std::string name = fmt::format("{:05}-{}.json", earlier.size(), Sha256(text).substr(0, 12));
  WriteStored(directory / kNotesFolder / name, LeftNote{text}, Durability::kSynced);
}

Strings NotesLeftIn(const fs::path& directory) {
  Strings notes;
  for (const fs::path& file : ListDirectory(directory / kNotesFolder)) {
    if (file.extension() != ".json") continue;
    const auto note = ReadStored<LeftNote>(file);
    if (!note) throw Refused(file.string() + " is damaged", "delete it, and give that note again");
    notes.push_back(note->text);
  }
  return notes;
}

Strings UnreadNotes(const fs::path& directory, const Progress& progress) {
  Strings notes = NotesLeftIn(directory);
  std::erase_if(notes, [&](const std::string& note) { return Has(progress.notes, note); });
  return notes;
}

}  // namespace bottega
