#include <fstream>
#include <set>

#include <fmt/core.h>

#include "core/git/commits.hpp"
#include "core/git/git_dir.hpp"
#include "core/git/removed.hpp"
#include "core/git/trees.hpp"
#include "core/git/view.hpp"
#include "core/git/view_layout.hpp"
#include "core/system/json_file.hpp"

namespace bottega::git {
namespace {

constexpr std::string_view kHeads = "refs/heads/";

/// Where a job left the refs of its view.
struct LeftRefs {
  std::map<std::string, std::string> branches;
  std::string head;         ///< Empty when HEAD names no commit.
  std::string head_branch;  ///< Empty when HEAD is detached.
  Strings stashes;
  Strings others;  ///< The targets of the job's new tags, and commits that it switched away from.
};

std::vector<fs::path> FilesBelow(const fs::path& folder) {
  if (!fs::is_directory(fs::symlink_status(folder))) return {};
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (fs::is_regular_file(entry.symlink_status())) files.push_back(entry);
  }
  return files;
}

LeftRefs ReadLeftRefs(const fs::path& view) {
  LeftRefs refs;
  std::ifstream packed(view / "packed-refs");
  for (std::string line; std::getline(packed, line);) {
    const Strings fields = Split(line, ' ');
    if (fields.size() != 2) continue;
    if (fields[1] > "refs/heads0") break;  // The refs are sorted, so the rest are no branches.
    if (fields[1].starts_with(kHeads)) refs.branches[fields[1].substr(kHeads.size())] = fields[0];
  }
  for (const fs::path& file : FilesBelow(view / kHeads))
    refs.branches[file.lexically_relative(view / kHeads)] = FirstLineOf(file);
  refs.head = FirstLineOf(view / "HEAD");
  if (const std::size_t name = refs.head.find(kHeads); name != std::string::npos) {
    refs.head_branch = refs.head.substr(name + kHeads.size());
    refs.head = refs.branches[refs.head_branch];
  }
  for (const fs::path& tag : FilesBelow(view / "refs/tags"))
    refs.others.push_back(FirstLineOf(tag));
  std::ifstream moves(view / "logs/HEAD");
  for (std::string line; std::getline(moves, line);) {
    if (Contains(line, "\tcheckout: ")) refs.others.push_back(line.substr(0, line.find(' ')));
  }
  std::ifstream stashes(view / "logs/refs/stash");
  for (std::string line; std::getline(stashes, line);) {
    if (const Strings fields = Split(line, ' '); fields.size() > 1)
      refs.stashes.push_back(fields[1]);
  }
  return refs;
}

/// Moves the files of one store of objects into another, as git does with those of a push.
void MoveObjects(const fs::path& from, const fs::path& to) {
  std::vector<fs::path> files = FilesBelow(from);
  std::erase_if(files, [&](const fs::path& file) {
    const std::string name = file.lexically_relative(from);
    const bool is_pack = name.starts_with("pack/pack-") && file.extension() != ".bitmap";
    return !is_pack && name.find_first_not_of("0123456789abcdef/") != std::string::npos;
  });
  // Git sees a pack once its index is there.
  std::ranges::partition(files, [](const auto& file) { return file.extension() != ".idx"; });
  for (const fs::path& file : files) {
    const fs::path target = to / file.lexically_relative(from);
    if (fs::exists(target)) continue;
    fs::create_directories(target.parent_path());
    std::error_code other_disk;
    fs::rename(file, target, other_disk);
    if (other_disk) WriteFile(target, ReadBytes(file));
  }
}

/// Records the remote tips that a job fetched. The work may build on one, and a force-push may
/// remove it before this clone sees it.
void RecordFetchedTips(const Repository& repository, const fs::path& view) {
  for (const fs::path& file : FilesBelow(view / "refs/remotes")) {
    const fs::path ref = file.lexically_relative(view);
    Strings tips = IdsAfter("", FirstLineOf(file));
    if (tips.empty()) continue;  // A symbolic ref.
    if (const fs::path log = view / "logs" / ref; fs::is_regular_file(log))
      std::ranges::move(IdsAfter("", ReadBytes(log)), std::back_inserter(tips));
    FetchedByJobs(repository, ref).Add(tips);
  }
}

/// Brings what a job did in its view of git back into the real repository.
class ViewCloser {
 public:
  ViewCloser(const Git& worktree, const fs::path& git_dir, ViewStart start, const ViewReturn& how)
      : git_(worktree), git_dir_(git_dir), start_(std::move(start)), how_(how) {}

  /// `has_objects`: the job wrote git objects. Without any, it has no commit of its own.
  ViewEnd TakeBack(bool has_objects) {
    if (start_.may_commit && WasCollected()) RewriteStagedObjects();
    LeftRefs refs = ReadLeftRefs(view());
    const Strings tips{refs.head, refs.branches[start_.branch]};
    if (start_.may_commit) {
      const bool has_moved =
          std::ranges::any_of(tips, [&](const auto& tip) { return Advance(tip); });
      TakeIndex();
      if (has_moved || refs.head == start_.commit) TakeMergeState();
      if (refs.head_branch != start_.branch) end_.switched_to = refs.head;
    }
    if (!has_objects) return end_;
    std::set<std::string> commits(refs.others.begin(), refs.others.end());
    commits.insert(refs.head);
    for (const auto& [name, commit] : refs.branches) commits.insert(commit);
    for (const std::string& commit : commits) SetAside(commit, "commits");
    for (const std::string& stash : refs.stashes) SetAside(stash, "stash");
    return end_;
  }

 private:
  fs::path view() const { return git_dir_ / kViewFolder; }

  /// Whether the repository may have been repacked, as by `git gc`, since the view was opened.
  bool WasCollected() const {
    std::error_code no_packs;
    return fs::last_write_time(git_dir_ / "../../objects/pack", no_packs) >=
           fs::last_write_time(view() / ViewStart::kFile);
  }

  /// Git does not write an object into a view if the repository has it, unless that is mounted
  /// read-only. If no ref held the object, `git gc` has since deleted it, so it is written again.
  void RewriteStagedObjects() const {
    const Options of_view{.variables = {{"GIT_INDEX_FILE", view() / "index"}}};
    const Completed staged = git_.Attempt(
        {"diff-index", "--cached", "--name-only", "-z", "--diff-filter=AMT", start_.commit},
        of_view);
    Strings files = Split(staged.out, '\0');
    std::erase_if(files, [&](const std::string& file) {
      return Has(how_.secret_files, file) ||
             !fs::is_regular_file(fs::symlink_status(git_.directory() / file));
    });
    if (files.empty()) return;
    git_.Attempt({"hash-object", "-w", "--stdin-paths"}, {.input = Join(files, "\n") + "\n"});
    git_.Attempt({"write-tree"}, of_view);
  }

  /// The files that the commits since the start have touched. Nothing if git cannot read them.
  std::optional<Strings> FilesUpTo(const std::string& commit) const {
    if (commit.empty() || commit.find_first_not_of("0123456789abcdef") != std::string::npos)
      return std::nullopt;
    const auto commits =
        git_.Ask({"rev-list", commit, "--not", start_.commit, "--"}, No::kAnyFailure);
    if (!commits) return std::nullopt;
    if (WasCollected() &&
        !git_.Ask({"rev-list", "--objects", "--quiet", commit, "--not", start_.commit, "--"},
                  No::kAnyFailure))
      return std::nullopt;
    const Completed files = git_.Attempt(
        {"diff-tree", "--stdin", "-r", "-m", "--root", "-z", "--name-only", "--no-commit-id"},
        {.input = *commits + "\n"});
    return files.ok() ? std::optional(Split(files.out, '\0')) : std::nullopt;
  }

  bool HoldsSecret(const Strings& files) const {
    return std::ranges::find_first_of(files, how_.secret_files) != files.end();
  }

  /// The branch only ever moves forward, so that no push needs force and no earlier work drops out.
  bool Advance(const std::string& commit) const {
    if (commit == start_.commit) return false;
    const auto files = FilesUpTo(commit);
    if (!files || HoldsSecret(*files) || !git_.IsAncestor(start_.commit, commit)) return false;
    const auto now = git_.FindCommit("HEAD");
    if (now == start_.commit)
      git_.Run({"update-ref", "-m", "bottega: a job's commits", "HEAD", commit});
    return now == start_.commit || now == commit;
  }

  void TakeIndex() const {
    std::vector<fs::path> files = ListDirectory(view());
    std::erase_if(files, [](const fs::path& file) {
      return !file.filename().string().starts_with(kSharedIndex);
    });
    files.push_back(view() / "index");
    const auto patterns_in = [](const fs::path& folder) {
      const fs::path file = folder / "info/sparse-checkout";
      return fs::is_regular_file(file) ? ReadBytes(file) : "";
    };
    const bool has_own_patterns = patterns_in(view()) != patterns_in(git_dir_);
    const Strings skipped = has_own_patterns ? SkippedFiles() : Strings{};
    for (const fs::path& file : files) {
      if (fs::is_regular_file(fs::symlink_status(file)))
        fs::rename(file, git_dir_ / file.filename());
    }
    if (has_own_patterns) WidenTo(skipped);
  }

  /// The files outside a sparse checkout, sorted.
  Strings SkippedFiles() const {
    Strings files;
    for (const std::string& entry : Split(git_.Run({"ls-files", "-t", "-z"}), '\0')) {
      if (entry.starts_with("S ")) files.push_back(entry.substr(2));
    }
    return files;
  }

  /// Undoes a job's own sparse checkout, or git would go on ignoring the files outside it.
  void WidenTo(const Strings& skipped) const {
    Strings hidden;
    std::ranges::set_difference(SkippedFiles(), skipped, std::back_inserter(hidden));
    if (hidden.empty()) return;
    const Options listed{.input = NulTerminated(hidden)};
    git_.Run({"update-index", "--no-skip-worktree", "-z", "--stdin"}, listed);
    git_.Attempt({"checkout-index", "--quiet", "-z", "--stdin"}, listed);  // Overwrites no file.
  }

  void TakeMergeState() const {
    for (const char* name : kMergeFiles) {
      if (fs::is_regular_file(view() / name)) {
        WriteFile(git_dir_ / name, ReadBytes(view() / name));
      } else if (fs::exists(git_dir_ / name)) {
        fs::remove(git_dir_ / name);
      }
    }
  }

  void SetAside(const std::string& commit, const std::string& kind) {
    const auto files = commit == start_.commit ? std::nullopt : FilesUpTo(commit);
    if (!files) return;
    const Strings own{"rev-list", "--max-count=1", commit, "--not", "HEAD", "--remotes", "--tags"};
    if (git_.Run(own).empty()) return;
    const std::string ref = fmt::format("{}saved/{}-{}", how_.refs, kind, Abbreviated(commit));
    if (HoldsSecret(*files)) {
      const auto untracked = kind == "stash" ? git_.FindCommit(commit + "^3") : std::nullopt;
      if (untracked) PutSecretsBack(*untracked);
      SaveTree(git_, ref, WithoutSecrets(commit, untracked), start_.commit);
    } else {
      git_.Run({"update-ref", ref, commit});
    }
    end_.remarks.push_back(
        fmt::format("left {} off the branch, kept as {}", kind == "stash" ? "a stash" : kind, ref));
  }

  /// Restores the secret files that `git stash --all` took from the worktree.
  void PutSecretsBack(const std::string& untracked) const {
    for (const std::string& name : how_.secret_files) {
      const fs::path file = git_.directory() / name;
      const auto content = fs::exists(file) ? std::nullopt : FileIn(git_, untracked, name);
      if (!content) continue;
      fs::create_directories(file.parent_path());
      WriteFile(file, *content);
      fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
    }
  }

  /// `untracked` is the commit in which a stash keeps untracked files.
  std::string WithoutSecrets(const std::string& commit,
                             const std::optional<std::string>& untracked) const {
    const TreeBuilder builder(git_, commit);
    if (untracked) builder.Take(Split(git_.Run({"ls-tree", "-r", "-z", *untracked}), '\0'));
    Strings removals;
    for (const std::string& file : how_.secret_files)
      removals.push_back(fmt::format("0 {}\t{}", std::string(commit.size(), '0'), file));
    builder.Take(removals);
    return builder.Write();
  }

  const Git& git_;
  const fs::path& git_dir_;
  ViewStart start_;
  const ViewReturn& how_;
  ViewEnd end_;
};

/// Restores the .git file. Returns where it moved a repository that stood in that file's place.
std::optional<fs::path> Relink(const Repository& repository, const fs::path& worktree,
                               const fs::path& git_dir) {
  std::optional<fs::path> kept;
  const fs::file_status status = fs::symlink_status(worktree / ".git");
  if (fs::is_directory(status)) {
    kept = FreePath(repository.private_dir() / "kept" / worktree.filename());
    fs::create_directories(kept->parent_path());
    CopyTree(worktree / ".git", *kept);
  }
  if (!fs::is_regular_file(status)) RemoveTree(worktree / ".git");
  fs::create_directories(worktree);
  Link(worktree, git_dir);
  return kept;
}

}  // namespace

ViewEnd CloseView(const Repository& repository, const Git& worktree, const fs::path& git_dir,
                  const ViewReturn& how) {
  const fs::path view = git_dir / kViewFolder;
  const fs::path& path = worktree.directory();
  const auto link = LinkIn(path);
  if (!fs::exists(view) && link && BehindView(*link) == *link) return {};
  // .git points at the view until that is removed, so git work done after a crash is kept too.
  const auto kept = link == view ? std::nullopt : Relink(repository, path, view);
  ViewEnd end;
  if (const auto start = ReadStored<ViewStart>(view / ViewStart::kFile)) {
    // The folders stay when their files move, so this holds after a crash too.
    const bool has_objects = ListDirectory(view / "objects").size() > 1;
    MoveObjects(view / "objects", repository.common_dir() / "objects");
    MoveObjects(view / "lfs/objects", repository.common_dir() / "lfs/objects");
    if (start->may_commit) RecordFetchedTips(repository, view);
    end = ViewCloser(worktree, git_dir, *start, how).TakeBack(has_objects);
  }
  if (kept)
    end.remarks.push_back("put another repository in the place of .git, kept in " + kept->string());
  RemoveTree(git_dir / kViewDraft);
  if (fs::exists(view)) fs::rename(view, git_dir / kViewDraft);
  Link(path, git_dir);
  RemoveTree(git_dir / kViewDraft);
  std::error_code in_use;  // Even an empty modules folder makes `git worktree remove` refuse.
  fs::remove(git_dir / "modules", in_use);
  return end;
}

}  // namespace bottega::git
