#include <fcntl.h>
#include <unistd.h>

#include <fmt/core.h>

#include "core/git/git_dir.hpp"
#include "core/git/shown_refs.hpp"
#include "core/git/view.hpp"
#include "core/git/view_layout.hpp"
#include "core/system/json_file.hpp"

namespace bottega::git {
namespace {

constexpr std::size_t kSha1Digits = 40;

/// As a value in git's settings.
std::string Quoted(const fs::path& path) {
  const std::string escaped = ReplaceAll(ReplaceAll(path.native(), "\\", "\\\\"), "\"", "\\\"");
  return '"' + ReplaceAll(escaped, "\n", "\\n") + '"';
}

/// Nobody reads a draft, so its files need no care against being read half written.
void Put(const fs::path& file, std::string_view content) {
  fs::create_directories(file.parent_path());
  Descriptor::Open(file, O_WRONLY | O_CREAT | O_TRUNC).Write(content);
}

void CopyIfThere(const fs::path& file, const fs::path& copy) {
  if (fs::is_regular_file(file)) Put(copy, ReadBytes(file));
}

/// For large files that git replaces, and never changes in place.
void Share(const fs::path& file, const fs::path& link) {
  std::error_code no_links;
  fs::create_hard_link(file, link, no_links);
  if (!no_links) return;
  fs::copy_file(file, link);
  fs::last_write_time(link, fs::last_write_time(file));
}

/// Git reads a repository's format from this file alone, and all else also from those it includes.
std::string SettingsOfView(const Repository& repository, const fs::path& git_dir,
                           const std::string& commit) {
  const bool is_sha1 = commit.size() == kSha1Digits;
  std::string settings = fmt::format(
      "[include]\n\tpath = {}\n\tpath = {}\n"
      "[core]\n\trepositoryformatversion = {}\n\tbare = false\n"
      "[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n",
      Quoted(repository.common_dir() / "config"), Quoted(git_dir / "config.worktree"),
      is_sha1 ? 0 : 1);
  if (!is_sha1) settings += "[extensions]\n\tobjectformat = sha256\n";
  if (repository.git().rules().hooks.empty()) return settings;
  return settings +
         fmt::format("[core]\n\thooksPath = {}\n", Quoted(git_dir / kViewFolder / "hooks"));
}

void LayOutRefs(const fs::path& view, const ShownRefs& shown, const ViewRequest& request) {
  const auto& [branch, commit] = request.head;
  Put(view / "HEAD", (branch.empty() ? commit : "ref: refs/heads/" + branch) + "\n");
  fs::create_directories(view / "refs/heads");
  Share(shown.packed, view / "packed-refs");
  for (const auto& [name, target] : shown.symbolic) Put(view / name, "ref: " + target + "\n");
  for (const Tip& tip : {request.base, request.head}) {
    if (!tip.branch.empty() && !tip.commit.empty())
      Put(view / "refs/heads" / tip.branch, tip.commit + "\n");
  }
}

/// Copies, since a tool that installs its hooks writes over those that are there.
void LayOutHooks(const fs::path& view, const fs::path& hooks) {
  fs::create_directory(view / "hooks");
  for (const fs::path& hook : ListDirectory(hooks)) {
    if (hook.extension() == ".sample" || !fs::exists(hook)) continue;
    const fs::path copy = view / "hooks" / hook.filename();
    if (fs::is_regular_file(fs::symlink_status(hook))) {
      fs::copy_file(hook, copy);
    } else {
      fs::create_symlink(fs::canonical(hook), copy);
    }
  }
}

/// For the hooks of a folder in the checkout, which find their helpers beside themselves.
void LayOutCallsOfHooks(const fs::path& view, const fs::path& hooks) {
  fs::create_directory(view / "hooks");
  for (const fs::path& hook : ListDirectory(hooks)) {
    if (!fs::is_regular_file(hook) || ::access(hook.c_str(), X_OK) != 0) continue;
    const fs::path call = view / "hooks" / hook.filename();
    Put(call, fmt::format("#!/bin/sh\nexec {} \"$@\"\n", ShellQuoted(hook.string())));
    fs::permissions(call, fs::perms::owner_all);
  }
}

void LayOutWorktreeState(const fs::path& view, const fs::path& git_dir) {
  for (const fs::path& file : ListDirectory(git_dir)) {
    const std::string name = file.filename();
    if (name == "index" || name.starts_with(kSharedIndex)) Share(file, view / name);
    if (Has(kMergeFiles, name)) CopyIfThere(file, view / name);
  }
  CopyIfThere(git_dir / "info/sparse-checkout", view / "info/sparse-checkout");
  // Each worktree has its own clones of the submodules, so those are private already.
  fs::create_directory(git_dir / "modules");
  fs::create_directory_symlink("../modules", view / "modules");
  if (fs::exists(git_dir / "git-crypt")) fs::create_symlink("../git-crypt", view / "git-crypt");
}

}  // namespace

void OpenView(const Repository& repository, const fs::path& worktree, const fs::path& git_dir,
              const ViewRequest& request) {
  const fs::path& common = repository.common_dir();
  const fs::path view = git_dir / kViewDraft;
  RemoveTree(view);
  Put(view / "config", SettingsOfView(repository, git_dir, request.head.commit));
  // git-lfs too finds the real repository's files by this.
  Put(view / "objects/info/alternates", (common / "objects").string() + "\n");
  for (const char* name : {"shallow", "info/exclude", "info/attributes", "info/grafts"})
    CopyIfThere(common / name, view / name);
  LayOutRefs(view, ListShownRefs(repository, git_dir), request);
  if (const fs::path& hooks = repository.git().rules().hooks; hooks.empty()) {
    LayOutHooks(view, common / "hooks");
  } else {
    LayOutCallsOfHooks(view, hooks);
  }
  LayOutWorktreeState(view, git_dir);
  const ViewStart start{request.head.branch, request.head.commit, request.may_commit};
  Put(view / ViewStart::kFile, Pretty(WithVersion(sdk::ToJson(start), ViewStart::kVersion)));
  // In this order, a view that a crash leaves is always one that the worktree was linked to.
  Link(worktree, git_dir / kViewFolder);
  fs::rename(view, git_dir / kViewFolder);
}

std::vector<fs::path> FoldersOfView(const fs::path& git_dir) {
  return {git_dir / kViewFolder, git_dir / "modules"};
}

}  // namespace bottega::git
