#include "core/proof/files/build_changes.hpp"

#include "core/proof/files/kind_table.hpp"
#include "core/system/json_file.hpp"

namespace bottega::proof {
namespace {

/// Each with its line end.
Strings LinesWithEnds(std::string_view text) {
  Strings lines;
  while (!text.empty()) {
    const std::size_t size = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.emplace_back(text.substr(0, size));
    text.remove_prefix(size);
  }
  return lines;
}

/// One side of a hunk.
struct Side {
  const Strings& lines;
  std::size_t start;
  std::size_t count;

  Side(const Strings& all, std::size_t line, std::size_t size)
      : lines(all), start(size == 0 ? line : line - 1), count(size) {}
  Strings own() const {
    const auto first = lines.begin() + static_cast<std::ptrdiff_t>(start);
    return {first, first + static_cast<std::ptrdiff_t>(count)};
  }
  std::string text() const { return Join(own(), ""); }
};

/// The lines that open the blocks around that line, and the last "[header]" before it.
std::string SurroundingsOf(const Strings& lines, std::size_t index) {
  std::string surroundings;
  std::size_t depth = IndentOf(lines[index]);
  for (std::size_t above = index + 1; above-- > 0;) {
    const std::string& line = lines[above];
    if (Trim(line).empty()) continue;
    if (line.starts_with('[')) return surroundings + line;
    if (IndentOf(line) >= depth) continue;
    depth = IndentOf(line);
    surroundings += line.substr(0, line.find(':'));  // What follows a make target is no part of it.
  }
  return surroundings;
}

bool IsInBuildSection(const Side& side) {
  for (std::size_t index = side.start; index < side.start + side.count; ++index) {
    if (Trim(side.lines[index]).empty()) continue;
    if (!ContainsAny(Lowercase(SurroundingsOf(side.lines, index)), Table().build_words.sections))
      return false;
  }
  return true;
}

bool NamesAnyOf(std::string_view text, const Strings& paths) {
  return std::ranges::any_of(paths, [&](const fs::path& path) {
    const std::string stem = path.stem();
    // A build names a file, its object file, or the folder that holds it.
    return HasPhrase(text, path.filename().string()) || HasPhrase(text, stem + ".o") ||
           HasPhrase(text, stem + ".lo") ||
           (path.has_parent_path() &&
            ContainsAny(text, {"(" + path.parent_path().filename().string() + ")",
                               "\"" + path.parent_path().string() + "\""}));
  });
}

bool GainsExclusion(const Side& before, const Side& after) {
  const std::string old_text = Lowercase(before.text());
  std::string new_text = Lowercase(after.text());
  if (after.count > 0) new_text += Lowercase(SurroundingsOf(after.lines, after.start));
  return std::ranges::any_of(Table().build_words.exclusions, [&](const std::string& word) {
    return Contains(new_text, word) && !Contains(old_text, word);
  });
}

/// As `find_package(` and `LDLIBS +=` do.
bool DeclaresDependency(const std::string& line) {
  const std::size_t end = line.find_first_of("(=");
  const std::string name =
      Lowercase(Trim(line.substr(0, std::min(end, line.find_first_of("+?:")))));
  return end != std::string::npos && !Contains(name, " ") &&
         ContainsAny(name, Table().build_words.dependencies);
}

bool GainsLibrary(const Side& before, const Side& after) {
  const Strings old_words = Split(OneLine(before.text()), ' ');
  return std::ranges::any_of(Split(OneLine(after.text()), ' '), [&](const std::string& word) {
    const bool is_library =
        (word.starts_with("-l") && word.size() > 2) || Contains(word, "pkg-config");
    return is_library && !Has(old_words, word);
  });
}

bool OnlyChangesBuild(const Side& before, const Side& after, const SourceChanges& sources) {
  const std::string old_text = before.text();
  const std::string new_text = after.text();
  if (IsInBuildSection(before) && IsInBuildSection(after))
    return !ContainsAny(new_text, Table().build_words.never_in_sections);
  if (GainsExclusion(before, after)) return false;
  const Strings old_lines = before.own();
  const Strings new_lines = after.own();
  if (new_lines.empty()) {
    return std::ranges::all_of(old_lines, [&](const std::string& line) {
      return Trim(line).empty() || NamesAnyOf(line, sources.removed) || DeclaresDependency(line);
    });
  }
  const bool is_about_build =
      NamesAnyOf(new_text, sources.added) || NamesAnyOf(old_text, sources.removed) ||
      GainsLibrary(before, after) || std::ranges::any_of(new_lines, DeclaresDependency);
  // Nothing may go but the names of removed files and their object files, and dependencies.
  std::string allowed = new_text;
  for (const std::string& path : sources.removed) allowed += " " + path + " o";
  for (const std::string& line : old_lines) {
    if (DeclaresDependency(line)) allowed += " " + line;
  }
  return is_about_build && FilesThatLoseWords({{"", {old_text, allowed}}}).empty();
}

bool IsBuildKey(std::string_view key) {
  const BuildWords& words = Table().build_words;
  return Has(words.json_keys, key) || ContainsAny(Lowercase(key), words.sections);
}

}  // namespace

std::string WithBuildChanges(const Versions& text, const std::vector<git::Hunk>& hunks,
                             const SourceChanges& sources) {
  const Strings old_lines = LinesWithEnds(text.before);
  const Strings new_lines = LinesWithEnds(text.after);
  std::string mixed;
  std::size_t copied = 0;
  for (const git::Hunk& hunk : hunks) {
    const Side before(old_lines, hunk.old_line, hunk.old_count);
    const Side after(new_lines, hunk.new_line, hunk.new_count);
    if (!OnlyChangesBuild(before, after, sources)) continue;
    for (; copied < before.start; ++copied) mixed += old_lines[copied];
    mixed += after.text();
    copied += before.count;
  }
  for (; copied < old_lines.size(); ++copied) mixed += old_lines[copied];
  return mixed;
}

std::optional<std::string> WithBuildKeys(const Versions& text) {
  boost::system::error_code error;
  const json::value before = json::parse(sdk::WithoutByteOrderMark(text.before), error);
  const json::value after = json::parse(sdk::WithoutByteOrderMark(text.after), error);
  if (!before.is_object() || !after.is_object()) return std::nullopt;
  json::object mixed;
  for (const auto& [key, value] : after.get_object()) {
    const json::value* taken = IsBuildKey(key) ? &value : before.get_object().if_contains(key);
    if (taken != nullptr) mixed[key] = *taken;
  }
  for (const auto& [key, value] : before.get_object()) {
    if (!IsBuildKey(key)) mixed.emplace(key, value);
  }
  // A formatter among the tests would object to any text that was written anew.
  if (mixed == after.get_object()) return text.after;
  return mixed == before.get_object() ? text.before : Pretty(mixed);
}

}  // namespace bottega::proof
