#include "core/dispatch/refused_writes.hpp"

#include <unistd.h>

#include <array>
#include <cstring>
#include <ranges>

#include <fmt/core.h>

#include "core/process/landlock.hpp"
#include "core/system/text.hpp"

namespace bottega {
namespace {

constexpr std::size_t kContextBytes = 600;
constexpr std::size_t kMostWriteErrors = 50;
constexpr std::size_t kLongestQuote = 200;

/// Each lacks its first letter, whose case differs between programs.
constexpr std::string_view kReadOnlyPhrase = "ead-only file system";
constexpr std::array<std::string_view, 3> kWriteErrorPhrases{kReadOnlyPhrase, "ermission denied",
                                                             "ccessDeniedException"};

/// `text` starts with the path, and `opening` is the character before it.
std::string PathAtStartOf(std::string_view text, char opening) {
  if (Contains("'\"`", {&opening, 1}))
    return std::string(text.substr(0, text.find_first_of("'\"`")));
  for (const std::string_view end : {": ", " (", " - "}) text = text.substr(0, text.find(end));
  return std::string(text.substr(0, text.find_last_not_of(" \t\r.,:;)]") + 1));
}

/// Messages name the program or the source file first, and what it could not write last.
std::string LastPathIn(std::string_view line) {
  for (std::size_t at = line.size(); at-- > 0;) {
    const char opening = at == 0 ? ' ' : line[at - 1];
    if (line[at] == '/' && Contains(" \t'\"`=([", {&opening, 1}))
      return PathAtStartOf(line.substr(at), opening);
  }
  return {};
}

/// An agent's output is JSON, and coreutils' quotation marks are curved.
std::string WithPlainQuotes(std::string_view text) {
  std::string plain = ReplaceAll(ReplaceAll(text, "\\n", "\n"), "\\\"", "\"");
  return ReplaceAll(ReplaceAll(plain, "‘", "'"), "’", "'");
}

/// `after` starts with the phrase.
WriteError WriteErrorBetween(std::string_view before, std::string_view after) {
  const std::string earlier = WithPlainQuotes(before);
  const std::string later = WithPlainQuotes(after);
  const std::size_t start = earlier.rfind('\n') + 1;
  WriteError error{.line = earlier.substr(start) + later.substr(0, later.find('\n')),
                   .says_read_only = after.starts_with(kReadOnlyPhrase)};
  error.path = LastPathIn(error.line);
  // A chain of causes, as cargo prints one, has the path on an earlier line.
  const std::size_t cause = earlier.rfind("\n\nCaused by:");
  if (error.path.empty() && cause != std::string::npos) {
    const std::string_view message = std::string_view(earlier).substr(0, cause);
    error.path = LastPathIn(message.substr(message.rfind('\n') + 1));
  }
  return error;
}

/// Whether only the rules stood in the way: the user's own permissions allow the write.
bool IsRefusedBy(const PathRules& rules, const fs::path& path) {
  std::error_code unreadable;
  fs::path existing = fs::weakly_canonical(path, unreadable);
  if (unreadable || AllowsWriting(rules, existing)) return false;
  while (existing.has_relative_path() && !fs::exists(existing, unreadable))
    existing = existing.parent_path();
  return ::access(existing.c_str(), W_OK) == 0;
}

/// One with a path comes before one without.
std::optional<WriteError> LastRefusedWrite(const std::deque<WriteError>& errors,
                                           const PathRules& rules, bool is_by_landlock) {
  std::optional<WriteError> without_path;
  for (const WriteError& error : errors | std::views::reverse) {
    if (error.says_read_only == is_by_landlock) continue;
    if (!error.path.empty() && IsRefusedBy(rules, error.path)) return error;
    if (error.path.empty() && error.says_read_only && !without_path) without_path = error;
  }
  return without_path;
}

PathRules AsLandlockHasThem(const PathRules& rules) {
  PathRules allowed;
  for (const fs::path& path : PathsToAllow(rules)) allowed.push_back({path, Access::kWrite});
  return allowed;
}

}  // namespace

void WriteErrorFinder::Take(std::string_view bytes) {
  window_.append(bytes);
  if (window_.size() < searched_ + 2 * kContextBytes) return;
  SearchUpTo(window_.size() - kContextBytes);
  window_.erase(0, searched_ - kContextBytes);
  searched_ = kContextBytes;
}

std::deque<WriteError> WriteErrorFinder::Finish() {
  SearchUpTo(window_.size());
  return std::move(errors_);
}

void WriteErrorFinder::SearchUpTo(std::size_t end) {
  const std::string_view window = window_;
  for (const std::string_view phrase : kWriteErrorPhrases) {
    for (std::size_t at = searched_; at < end; at += phrase.size()) {
      const void* found = ::memmem(&window[at], window.size() - at, phrase.data(), phrase.size());
      if (found == nullptr) break;
      at = static_cast<std::size_t>(static_cast<const char*>(found) - window.data());
      if (at >= end) break;
      const std::size_t start = at - std::min(at, kContextBytes);
      errors_.push_back(
          WriteErrorBetween(window.substr(start, at - start), window.substr(at, kContextBytes)));
      if (errors_.size() > kMostWriteErrors) errors_.pop_front();
    }
  }
  searched_ = end;
}

std::string NoticeOfRefusedWrite(const std::deque<WriteError>& errors, const PathRules& rules,
                                 bool is_by_landlock, const fs::path& config_file) {
  if (errors.empty()) return {};
  const auto refused =
      LastRefusedWrite(errors, is_by_landlock ? AsLandlockHasThem(rules) : rules, is_by_landlock);
  if (!refused) return {};
  const std::string what = refused->path.empty()
                               ? fmt::format("({})", Clipped(OneLine(refused->line), kLongestQuote))
                               : "to " + OneLine(refused->path);
  if (!refused->path.empty() && AllowsWriting(rules, refused->path)) {
    return fmt::format(
        "bottega refused a write {}. Without namespaces, nothing new can be made in a folder that "
        "holds your home, your checkout or bottega's files. List a folder further down in "
        "\"writable\" in {}, or see: bottega doctor",
        what, config_file.string());
  }
  return fmt::format(
      "bottega refused a write {}, which is outside the worktree. If that write is needed, list a "
      "folder or an existing file in \"writable\" in {}",
      what, config_file.string());
}

}  // namespace bottega
