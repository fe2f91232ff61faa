#include "core/git/hooks.hpp"

#include <unistd.h>

#include <fmt/core.h>

#include "core/git/commits.hpp"

namespace bottega::git {
namespace {

void RunCommitHook(const Git& worktree, const Environment& index, const char* name,
                   const Strings& arguments = {}) {
  Strings args{"hook", "run", "--ignore-missing", name, "--"};
  args.insert(args.end(), arguments.begin(), arguments.end());
  const Completed hook = worktree.Attempt(args, {.variables = index, .interruptible = true});
  if (hook.ok()) return;
  if (hook.timed_out) throw TimedOut("hook", hook);
  throw Failed(
      fmt::format("your {} hook refused the commit: {}", name, ComplaintOf(hook)),
      fmt::format("fix that in {}, then run the command again", worktree.directory().string()));
}

}  // namespace

bool HasAnyHook(const Git& worktree, const Strings& names) {
  fs::path folder = worktree.rules().hooks;
  if (folder.empty())
    folder = worktree.directory() / worktree.Run({"rev-parse", "--git-path", "hooks"});
  // Newer versions of git also take hooks from their settings.
  const std::string events =
      worktree.AskSettings({"config", "--get-regexp", R"(^hook\..*\.event$)"}).value_or("");
  return std::ranges::any_of(names, [&](const std::string& name) {
    return ::access((folder / name).c_str(), X_OK) == 0 || Contains(events, " " + name);
  });
}

void RunCommitHooks(const Git& worktree, const Strings& paths, const std::string& message) {
  if (!HasAnyHook(worktree, {kPreCommitHook, kCommitMessageHook})) return;
  std::map<fs::path, std::string> contents;
  for (const std::string& path : paths) {
    const fs::path file = worktree.directory() / path;
    if (fs::is_regular_file(file)) contents[file] = ReadBytes(file);
  }
  const TemporaryDirectory scratch;
  const Environment index{{"GIT_INDEX_FILE", scratch.path() / "index"}};
  const TreeBuilder staged(worktree, "HEAD");
  staged.TakeFromDisk(paths);
  worktree.Run({"read-tree", staged.Write()}, {.variables = index});
  // An index that was read from a tree lacks the files' times, so all of them would look modified.
  worktree.Attempt({"update-index", "-q", "--refresh"}, {.variables = index});
  const fs::path message_file = scratch.path() / "COMMIT_EDITMSG";
  WriteFile(message_file, SignedOff(worktree, message));
  RunCommitHook(worktree, index, kPreCommitHook);
  RunCommitHook(worktree, index, kCommitMessageHook, {message_file});
  for (const auto& [file, bytes] : contents) {
    if (!fs::exists(file) || ReadBytes(file) != bytes) WriteFile(file, bytes);
  }
}

}  // namespace bottega::git
