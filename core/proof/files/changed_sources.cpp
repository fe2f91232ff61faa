#include "core/proof/files/changed_sources.hpp"

#include <fmt/core.h>

#include "core/proof/files/kind_table.hpp"
#include "core/source/syntax.hpp"
#include "core/system/glob.hpp"

namespace bottega::proof {
namespace {

constexpr std::size_t kMostSourceFiles = 1000;
constexpr std::size_t kMostBytesOfAllSources = 16 * kMebibyte;
constexpr const char* kUnknownLanguage = "bottega cannot parse this kind of file";

/// The files of code and tests whose content is new, or gone.
std::vector<const WorkFile*> EditedFiles(const WorkFiles& files) {
  std::set<std::string> removed;
  std::set<std::string> added;
  for (const WorkFile& file : files.all()) {
    if (!file.after.exists()) removed.insert(file.before.id);
    if (file.is_new()) added.insert(file.after.id);
  }
  std::vector<const WorkFile*> edited;
  for (const WorkFile& file : files.all()) {
    const bool is_moved = file.is_new() ? removed.contains(file.after.id)
                                        : !file.after.exists() && added.contains(file.before.id);
    const bool has_text = file.before.is_file() || file.after.is_file();
    if ((file.kind == Kind::kCode || file.kind == Kind::kTest) && has_text && !is_moved &&
        file.before.id != file.after.id)
      edited.push_back(&file);
  }
  return edited;
}

/// A file with no extension may be a script, which only its first line tells.
bool MayBeParsed(const WorkFile& file) {
  return !fs::path(file.path).has_extension() || source::LanguageOf(file.path) != nullptr;
}

/// By blob id, without those that are too large. Nothing if all together are too much.
std::optional<std::map<std::string, std::string>> SourceTexts(
    const git::Git& git, const std::vector<const WorkFile*>& files) {
  if (files.size() > kMostSourceFiles) return std::nullopt;
  Strings blobs;
  for (const WorkFile* file : files) {
    if (file->before.is_file()) blobs.push_back(file->before.id);
    if (file->after.is_file()) blobs.push_back(file->after.id);
  }
  std::map<std::string, std::string> texts;
  std::size_t bytes = 0;
  git::ReadBlobs(git, blobs, source::kMostSourceBytes, [&](const std::string& id, auto text) {
    bytes += text.value_or("").size();
    if (text && bytes <= kMostBytesOfAllSources) texts[id] = *text;
  });
  if (bytes > kMostBytesOfAllSources) return std::nullopt;
  return texts;
}

void AddSource(const WorkFile& file, const std::map<std::string, std::string>& texts,
               ChangedSources& sources) {
  const auto text_of = [&](const git::Entry& entry) -> std::optional<std::string> {
    if (!entry.is_file()) return "";
    return texts.contains(entry.id) ? std::optional(texts.at(entry.id)) : std::nullopt;
  };
  std::optional<std::string> before = text_of(file.before);
  std::optional<std::string> after = text_of(file.after);
  if (!before || !after) {
    return sources.unread.push_back(
        {&file, fmt::format("the file is over {} MiB", source::kMostSourceBytes / kMebibyte)});
  }
  const source::Language* language =
      source::LanguageOf(file.path, after->empty() ? *before : *after);
  if (language == nullptr) return sources.unread.push_back({&file, kUnknownLanguage});
  sources.read.push_back({&file, language, {std::move(*before), std::move(*after)}});
}

bool HasBannerOfTool(std::string_view text) {
  constexpr std::size_t kHeadBytes = 1500;
  const Strings lines = Split(Lowercase(text.substr(0, kHeadBytes)), '\n');
  return std::ranges::any_of(lines, [](const std::string& line) {
    return IsComment(line) && ContainsAny(line, Table().signs_of_generated);
  });
}

}  // namespace

ChangedSources ReadChangedSources(const FloorInput& input, const WorkFiles& files) {
  ChangedSources sources;
  std::vector<const WorkFile*> candidates;
  for (const WorkFile* file : EditedFiles(files)) {
    if (IsGeneratedOrVendored(file->path)) {
      sources.unread.push_back({file, "the file is generated or vendored"});
    } else if (MayBeParsed(*file)) {
      candidates.push_back(file);
    } else {
      sources.unread.push_back({file, kUnknownLanguage});
    }
  }
  const auto texts = SourceTexts(input.git(), candidates);
  const std::string too_much = fmt::format("the change has over {} files or {} MiB of source code",
                                           kMostSourceFiles, kMostBytesOfAllSources / kMebibyte);
  for (const WorkFile* file : candidates) {
    if (texts) {
      AddSource(*file, *texts, sources);
    } else {
      sources.unread.push_back({file, too_much});
    }
  }
  return sources;
}

bool IsGeneratedOrVendored(const std::string& path, const Versions& text) {
  return FitsAnyGlob(Table().not_written_here, path) ||
         (HasBannerOfTool(text.after) && (text.before.empty() || HasBannerOfTool(text.before)));
}

}  // namespace bottega::proof
