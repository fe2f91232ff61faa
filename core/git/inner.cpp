#include "core/git/inner.hpp"

#include <set>

#include <fmt/core.h>

#include "core/git/git_dir.hpp"
#include "core/git/remote.hpp"

namespace bottega::git {
namespace {

/// A submodule's relative URL is relative to the URL of the repository's remote.
std::string AbsoluteUrl(const Git& git, std::string_view url) {
  if (!url.starts_with("./") && !url.starts_with("../")) return std::string(url);
  std::string start =
      git.ConfigValue("remote." + BaseRemote(git) + ".url").value_or(git.directory());
  if (!start.ends_with('/')) start += '/';
  for (; url.starts_with("./") || url.starts_with("../"); url.remove_prefix(url.find('/') + 1)) {
    if (url.starts_with("../")) start.resize(start.find_last_of("/:", start.size() - 2) + 1);
  }
  return start.append(url);
}

/// Settings under which git checks out every submodule, also one that the user has turned off.
Environment ActiveSubmodules(const Git& worktree) {
  Environment settings{{"submodule.active", "."}};
  const Completed listed = worktree.Attempt({"config", "--file", ".gitmodules", "-z", "--name-only",
                                             "--get-regexp", R"(^submodule\..+\.path$)"});
  for (const std::string& key : Split(listed.out, '\0'))
    settings[key.substr(0, key.rfind('.')) + ".active"] = "true";
  return settings;
}

}  // namespace

Strings InnerRepositories(const Git& worktree) {
  std::set<std::string> folders;
  for (const std::string& entry : Split(worktree.Run({"ls-files", "--stage", "-z"}), '\0')) {
    const fs::path path = entry.substr(entry.find('\t') + 1);
    fs::path folder = entry.starts_with("160000") ? path : path.parent_path();
    while (!folder.empty() && folders.insert(folder).second) folder = folder.parent_path();
  }
  Strings repositories;
  for (const std::string& folder : folders) {
    const fs::path path = worktree.directory() / folder;
    if (fs::is_symlink(path) || (!fs::exists(path / ".git/HEAD") && !GitDirOf(path))) continue;
    repositories.push_back(folder);
    for (const std::string& deeper : InnerRepositories(worktree.In(path)))
      repositories.push_back(fs::path(folder) / deeper);
  }
  return repositories;
}

bool HasOwnCommits(const Git& inner) {
  // FETCH_HEAD stands for a pinned commit that is on no branch.
  return inner.Ask({"rev-list", "--max-count=1", "--ignore-missing", "HEAD", "refs/stash",
                    "--branches", "--not", "--remotes", "--tags", "FETCH_HEAD"},
                   No::kAnyFailure) != "";
}

Strings IgnoredRepositoriesWithWork(const Git& worktree) {
  const std::string ignored = worktree.Run(
      {"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"});
  Strings repositories;
  for (const std::string& folder : Split(ignored, '\0')) {
    if (!folder.ends_with('/')) continue;
    for (fs::recursive_directory_iterator
             entry(worktree.directory() / folder, fs::directory_options::skip_permission_denied),
         end;
         entry != end; ++entry) {
      if (entry->path().filename() != ".git" || !fs::exists(entry->path() / "HEAD")) continue;
      entry.disable_recursion_pending();
      const Git inner = worktree.In(entry->path().parent_path());
      if (HasOwnCommits(inner) ||
          inner.Ask({"status", "--porcelain", "--untracked-files=no"}, No::kAnyFailure) != "")
        repositories.push_back(inner.directory().lexically_relative(worktree.directory()));
    }
  }
  return repositories;
}

Environment ChangedSubmoduleUrls(const Git& git, const std::string& from, const std::string& to) {
  const auto entries_in = [&](const std::string& tree) {
    const auto listed = git.Ask({"config", "--blob", tree + ":.gitmodules", "-z", "--get-regexp",
                                 R"(^submodule\..+\.url$)"},
                                No::kAnyFailure);
    return Split(listed.value_or(""), '\0');
  };
  if (from == to || !git.HasObject(to + ":.gitmodules")) return {};
  const Strings before = entries_in(from);
  Environment urls;
  for (const std::string& entry : entries_in(to)) {
    const Strings key_and_url = Split(entry, '\n');
    if (key_and_url.size() == 2 && !Has(before, entry))
      urls[key_and_url[0]] = AbsoluteUrl(git, key_and_url[1]);
  }
  return urls;
}

void EmptySubmodules(const Git& worktree, const fs::path& git_dir) {
  if (!fs::exists(git_dir / "modules")) return;
  for (const std::string& inner : InnerRepositories(worktree)) {
    const fs::path path = worktree.directory() / inner;
    if (!LinkIn(path)) continue;
    for (const fs::path& entry : ListDirectory(path)) RemoveTree(entry);
  }
  RemoveTree(git_dir / "modules");
}

std::optional<std::string> CheckOutSubmodules(const Git& worktree, const fs::path& git_dir,
                                              const Environment& urls) {
  if (!fs::exists(worktree.directory() / ".gitmodules")) return std::nullopt;
  // Git cannot go on with a clone that a kill cut short.
  const fs::path under_way = git_dir / "bottega-submodules";
  if (fs::exists(under_way)) EmptySubmodules(worktree, git_dir);
  WriteFile(under_way, "");
  // `git submodule init` would write in the settings that all worktrees share. A job's view reads
  // this file, so that git there knows the submodules too.
  worktree.Attempt({"config", "--file", git_dir / "config.worktree", "submodule.active", "."});
  Environment settings = ActiveSubmodules(worktree);
  SetAll(settings, urls);
  const Completed update =
      worktree.Attempt({"submodule", "--quiet", "update", "--recursive"},
                       {.settings = settings, .remote = "of a submodule", .interruptible = true});
  fs::remove(under_way);
  return update.ok() ? std::nullopt : std::optional(ComplaintOf(update));
}

void ReconnectSubmodules(const Git& git, const fs::path& checkout, const fs::path& git_dir) {
  constexpr std::string_view kPrefix = "submodule.";
  const Completed listed = git.Attempt({"config", "--file", checkout / ".gitmodules", "-z",
                                        "--get-regexp", R"(^submodule\..+\.path$)"});
  for (const std::string& entry : Split(listed.out, '\0')) {
    const Strings key_and_path = Split(entry, '\n');
    if (key_and_path.size() != 2) continue;
    const std::string& key = key_and_path[0];
    const std::string name = key.substr(kPrefix.size(), key.rfind('.') - kPrefix.size());
    const fs::path module = fs::weakly_canonical(git_dir / "modules" / name);
    const fs::path folder = fs::weakly_canonical(checkout / key_and_path[1]);
    // An agent may have written .gitmodules, so its names must not lead elsewhere.
    if (!IsWithin(module, git_dir / "modules") || !IsWithin(folder, checkout)) continue;
    if (!fs::exists(module / "config") || !fs::is_regular_file(folder / ".git")) continue;
    WriteFile(folder / ".git", fmt::format("gitdir: {}\n", fs::relative(module, folder).string()));
    git.Run({"config", "--file", module / "config", "core.worktree", fs::relative(folder, module)});
    ReconnectSubmodules(git, folder, module);
  }
}

}  // namespace bottega::git
