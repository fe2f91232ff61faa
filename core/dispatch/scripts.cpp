#include "core/dispatch/scripts.hpp"

#include <fnmatch.h>

#include <deque>

#include "core/system/error.hpp"

namespace bottega {
namespace {

constexpr int kDeepestScript = 3;
constexpr std::size_t kMostEntriesSearched = 4000;
constexpr std::size_t kLargestScript = std::size_t{256} << 10;

/// FitsAnyGlob would split each pattern again for each of thousands of names.
bool IsNamedLikeAny(const Strings& globs, const fs::path& path) {
  const char* name = &path.native()[path.native().rfind('/') + 1];
  return std::ranges::any_of(
      globs, [&](const std::string& glob) { return ::fnmatch(glob.c_str(), name, 0) == 0; });
}

std::string TextIfScript(const fs::directory_entry& file, const Strings& globs) {
  const bool is_named = IsNamedLikeAny(globs, file);
  if (!is_named && file.path().has_extension()) return {};
  std::error_code gone;
  if (!file.is_regular_file(gone) || file.file_size(gone) > kLargestScript) return {};
  if (!is_named && (file.status(gone).permissions() & fs::perms::owner_exec) == fs::perms::none)
    return {};
  try {
    return ReadBytes(file) + "\n";
  } catch (const Error&) {
    return {};  // What bottega cannot read, the job cannot run.
  }
}

}  // namespace

std::string ReadScripts(const std::vector<fs::path>& folders, const Strings& globs,
                        const Strings& skipped) {
  std::string text;
  std::deque<std::pair<fs::path, int>> waiting;
  for (const fs::path& folder : folders) waiting.emplace_back(folder, 0);
  // The nearest first, so that the limit costs a large tree only its deeper scripts.
  for (std::size_t seen = 0; !waiting.empty() && seen < kMostEntriesSearched; waiting.pop_front()) {
    const auto& [folder, depth] = waiting.front();
    std::error_code gone;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, gone)) {
      ++seen;
      if (entry.is_symlink(gone) || !entry.is_directory(gone)) {
        text += TextIfScript(entry, globs);
      } else if (depth < kDeepestScript && !IsNamedLikeAny(skipped, entry)) {
        waiting.emplace_back(entry.path(), depth + 1);
      }
    }
  }
  return text;
}

}  // namespace bottega
