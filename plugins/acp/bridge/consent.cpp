#include "consent.hpp"

#include <algorithm>
#include <functional>
#include <locale>

namespace bottega::acp {
namespace {

namespace fs = std::filesystem;
using sdk::Strings;

bool IsAmong(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// The words of each command of a pipeline. Nothing if the line may do more than run those, as by a
/// redirection, a substitution or a second command.
std::optional<std::vector<Strings>> PipelineIn(std::string_view line) {
  std::vector<Strings> commands(1);
  bool is_in_word = false;
  const auto add = [&](std::string_view letters) {
    if (!std::exchange(is_in_word, true)) commands.back().emplace_back();
    commands.back().back() += letters;
  };
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    if (letter == '\'' || letter == '"') {
      const std::size_t end = line.find(letter, at + 1);
      const std::string_view quoted = line.substr(at + 1, end - at - 1);
      const bool expands = letter == '"' && quoted.find_first_of("$`\\") != std::string_view::npos;
      if (end == std::string_view::npos || expands) return std::nullopt;
      add(quoted);
      at = end;
    } else if (letter == '\\' && at + 1 < line.size() && line[at + 1] != '\n') {
      add(line.substr(++at, 1));
    } else if (letter == ' ' || letter == '\t' || letter == '|') {
      is_in_word = false;
      if (letter == '|') commands.emplace_back();
    } else if (std::string_view(";&<>$`(){}#\\\n").find(letter) != std::string_view::npos) {
      return std::nullopt;
    } else {
      add(line.substr(at, 1));
    }
  }
  return commands;
}

bool OnlyReads(const Strings& words) {
  if (words.empty()) return false;
  if (IsAmong(words[0], {"cat", "grep", "head", "ls", "tail", "wc"})) return true;
  const auto names_an_output = [](const std::string& word) { return word.starts_with("--output"); };
  return words.size() > 1 && words[0] == "git" && std::ranges::none_of(words, names_an_output) &&
         IsAmong(words[1], {"blame", "diff", "log", "ls-files", "show", "status"});
}

/// Where a role works.
struct Territory {
  const fs::path& worktree;
  const Strings& writable;

  bool HasWritable(const fs::path& path) const {
    const auto holds_it = [&](const std::string& folder) {
      return IsWithin(worktree / path, folder);
    };
    return std::ranges::any_of(writable, holds_it);
  }
  bool Has(const fs::path& path) const {
    return IsWithin(worktree / path, worktree) || HasWritable(path);
  }

  /// A word that only looks like a path, as a pattern for grep may, leads nowhere.
  bool IsLeftBy(const std::string& word) const {
    std::error_code unknown;
    const bool may_name_a_file =
        word.find_first_of("*?[") != std::string::npos || fs::exists(worktree / word, unknown);
    return word.starts_with('~') || (may_name_a_file && !Has(word));
  }

  /// A flag may hold a path too: --contents=PATH, grep's -fPATH, and git's -O, -S and -X.
  bool IsLeftByArgument(const std::string& word) const {
    if (IsLeftBy(word)) return true;
    if (!word.starts_with('-')) return false;
    const auto is_flag = [](char letter) { return std::isalnum(letter, std::locale::classic()); };
    for (std::size_t at = 1; at < word.size() && is_flag(word[at]); ++at) {
      if (IsAmong(word.substr(at, 1), {"f", "O", "S", "X"}) && IsLeftBy(word.substr(at + 1)))
        return true;
    }
    return IsLeftBy(word.substr(word.find('=') + 1));
  }
};

bool MayRun(const std::string& line, const sdk::Permissions& permissions,
            const Territory& territory) {
  if (permissions.may_run_commands) return true;
  const auto is_allowed = [&](const Strings& words) {
    const auto starts_it = [&](const Strings& start) {
      return std::ranges::mismatch(start, words).in1 == start.end();
    };
    return std::ranges::any_of(permissions.allowed_commands, starts_it) ||
           (OnlyReads(words) &&
            std::ranges::none_of(words, std::bind_front(&Territory::IsLeftByArgument, territory)));
  };
  const auto commands = PipelineIn(line);
  return commands && std::ranges::all_of(*commands, is_allowed);
}

}  // namespace

bool IsWithin(const fs::path& path, const fs::path& directory) {
  std::error_code unresolved;
  const fs::path inner = fs::weakly_canonical(path, unresolved);
  const fs::path outer = fs::weakly_canonical(directory, unresolved);
  return !outer.empty() && std::ranges::mismatch(outer, inner).in1 == outer.end();
}

bool IsAllowed(const ToolCall& call, const sdk::Permissions& permissions,
               const fs::path& worktree) {
  const Territory territory{worktree, permissions.writable_dirs};
  const auto all_paths = [&](auto are_so) {
    return std::ranges::all_of(call.paths, std::bind_front(are_so, territory));
  };
  if (call.kind == "execute") return MayRun(call.words, permissions, territory);
  if (IsAmong(call.kind, {"edit", "delete", "move"})) {
    if (permissions.may_edit) return all_paths(&Territory::Has);
    return !call.paths.empty() && all_paths(&Territory::HasWritable);
  }
  if (IsAmong(call.kind, {"read", "search", "think"}))
    return permissions.may_run_commands || all_paths(&Territory::Has);
  // A tool of no known kind can do no more than a shell can.
  return permissions.may_run_commands && !IsAmong(call.kind, {"fetch", "switch_mode"});
}

}  // namespace bottega::acp
