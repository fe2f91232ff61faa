#include "core/dispatch/salvage.hpp"

#include <fmt/core.h>

#include "core/dispatch/ignored_files.hpp"
#include "core/dispatch/products.hpp"
#include "core/git/commits.hpp"
#include "core/git/inner.hpp"
#include "core/system/disk_space.hpp"

namespace bottega {
namespace {

std::optional<std::string> KeepStaged(Workspace& workspace) {
  if (workspace.only_staged().empty()) return std::nullopt;
  const Snapshot& now = workspace.Current();
  const git::TreeBuilder builder(workspace.git(), now.tree);
  builder.Take(workspace.only_staged());
  const std::string tree = builder.Write();
  std::string ref = workspace.refs() + "saved/staged-" + git::Abbreviated(tree);
  git::SaveTree(workspace.git(), ref, tree, now.head);
  return ref;
}

/// The outermost nested repositories that have, or contain one with, work or history of their own.
Strings RepositoriesToKeep(Workspace& workspace) {
  Strings all = git::InnerRepositories(workspace.git());
  Strings precious = workspace.NestedAmong(all);
  if (!workspace.ignored().empty()) {
    std::ranges::copy(git::IgnoredRepositoriesWithWork(workspace.git()),
                      std::back_inserter(precious));
  }
  for (std::string& path : precious) {
    path = WithoutLastSlash(path);
    all.push_back(path);
  }
  std::ranges::copy_if(all, std::back_inserter(precious), [&](const std::string& path) {
    return fs::is_directory(workspace.path() / path / ".git");
  });
  std::ranges::sort(all);
  Strings outermost;
  for (const std::string& path : all) {
    const auto is_below = [&](const std::string& other) { return IsWithin(other, path); };
    const auto is_above = [&](const std::string& other) { return IsWithin(path, other); };
    const bool is_needed =
        std::ranges::any_of(precious, is_below) && std::ranges::none_of(outermost, is_above);
    if (is_needed && fs::exists(workspace.path() / path)) outermost.push_back(path);
  }
  return outermost;
}

void CopyBelow(const fs::path& from, const std::string& path, const fs::path& kept) {
  fs::create_directories((kept / path).parent_path());
  if (!fs::exists(kept / path)) CopyTree(from / path, kept / path);
}

/// A submodule's history is in the worktree's git directory, which is deleted with the worktree.
void CopySubmoduleHistories(const Workspace& workspace, const fs::path& kept) {
  if (!fs::exists(workspace.git_dir() / "modules")) return;
  const fs::path histories = kept / ".submodules";
  CopyBelow(workspace.git_dir(), "modules", histories);
  if (fs::exists(workspace.path() / ".gitmodules"))
    CopyBelow(workspace.path(), ".gitmodules", kept);
  git::ReconnectSubmodules(workspace.repository().git(), kept, histories);
}

/// The ignored files worth saving, including new files in clones that are otherwise mere caches.
Strings IgnoredWork(Workspace& workspace) {
  IgnoredFiles sorted = SortIgnoredFiles(workspace);
  for (const std::string& clone : sorted.repositories) {
    const auto listed =
        workspace.git()
            .In(workspace.path() / clone)
            .Ask({"ls-files", "-z", "--others", "--exclude-standard"}, git::No::kAnyFailure);
    for (const std::string& file : Split(listed.value_or(""), '\0')) {
      if (!file.ends_with('/')) sorted.work.push_back(clone + file);
    }
  }
  return sorted.work;
}

/// Uses a hard link where possible, so that saving a file takes no extra space.
void KeepFile(const fs::path& file, const fs::path& kept) {
  fs::create_directories(kept.parent_path());
  std::error_code error;
  fs::create_hard_link(file, kept, error);
  if (error) fs::rename(file, kept, error);
  if (error) fs::copy(file, kept, fs::copy_options::copy_symlinks);
}

void KeepIgnored(const Workspace& workspace, Strings files, const fs::path& kept,
                 Reporter& reporter) {
  // Files in a repository that was saved whole are there already.
  std::erase_if(files,
                [&](const auto& file) { return fs::exists(fs::symlink_status(kept / file)); });
  if (files.empty()) return;
  std::int64_t bytes = 0;
  for (const std::string& file : files) {
    bytes += SpaceHeldBy(workspace.path() / file);
    KeepFile(workspace.path() / file, kept / file);
  }
  reporter.Warning(fmt::format("git ignores {}, which may be work ({}); that is kept in {}",
                               Summarize(files), SpaceText(bytes), kept.string()));
}

void SalvageWith(const Strings& ignored, Workspace& workspace, const fs::path& node_dir,
                 Reporter& reporter) {
  workspace.Current();
  if (const auto ref = KeepStaged(workspace))
    reporter.Warning("what was staged, and is in no file, is kept as " + *ref);
  const Strings repositories = RepositoriesToKeep(workspace);
  const Strings included = EditedIncludedFiles(workspace);
  if (repositories.empty() && included.empty() && ignored.empty()) return;
  const fs::path kept = fs::weakly_canonical(FreePath(node_dir / "kept"));
  fs::create_directories(kept);
  fs::permissions(kept, fs::perms::owner_all);  // Included files are often secrets.
  for (const std::string& path : repositories) {
    CopyBelow(workspace.path(), path, kept);
    reporter.Warning(fmt::format("the repository {} is kept in {}", path, (kept / path).string()));
  }
  if (!repositories.empty()) CopySubmoduleHistories(workspace, kept);
  for (const std::string& file : included) {
    CopyBelow(workspace.path(), file, kept);
    fs::permissions(kept / file, fs::perms::owner_read | fs::perms::owner_write);
    reporter.Warning(
        fmt::format("{} differs from yours, and is kept as {}", file, (kept / file).string()));
  }
  KeepIgnored(workspace, ignored, kept, reporter);
}

}  // namespace

Strings EditedIncludedFiles(const Workspace& workspace) {
  Strings files = workspace.included();
  std::erase_if(files, [&](const std::string& file) {
    const fs::path copy = workspace.path() / file;
    const fs::path original = workspace.repository().checkout() / file;
    if (!fs::is_regular_file(fs::symlink_status(copy))) return true;
    return fs::is_regular_file(original) && ReadBytes(original) == ReadBytes(copy);
  });
  return files;
}

void Salvage(Workspace& workspace, const fs::path& node_dir, Reporter& reporter) {
  SalvageWith({}, workspace, node_dir, reporter);
}

void SalvageBeforeRemoval(Workspace& workspace, const fs::path& node_dir, Reporter& reporter) {
  SalvageWith(IgnoredWork(workspace), workspace, node_dir, reporter);
}

}  // namespace bottega
