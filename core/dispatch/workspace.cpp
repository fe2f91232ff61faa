#include "core/dispatch/workspace.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <set>

#include <fmt/core.h>

#include "core/git/commits.hpp"
#include "core/git/git_dir.hpp"
#include "core/git/inner.hpp"
#include "core/git/locks.hpp"
#include "core/git/worktree.hpp"
#include "core/system/hash.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

constexpr const char* kLedgerFile = "bottega-workspace.json";

std::string ContentHash(const fs::path& file) {
  if (fs::is_symlink(file)) return Sha256(fs::read_symlink(file).string());
  if (!fs::is_regular_file(file) || ::access(file.c_str(), R_OK) != 0) return {};
  return Sha256(Descriptor::Open(file, O_RDONLY));
}

/// Of what staging `paths` in `index` depends on. It spares two rewrites of the index after an
/// agent that changed nothing. Empty if a path is a submodule, whose content this does not read.
std::string DigestOfStaging(const fs::path& worktree, const fs::path& index, const Strings& paths) {
  std::string parts = git::IdentityOfIndex(index);
  for (const std::string& path : paths) {
    std::error_code deleted;
    const fs::file_status status = fs::symlink_status(worktree / path, deleted);
    if (fs::is_directory(status)) return {};
    parts += fmt::format("\n{} {} {} {}", Sha256(path), static_cast<int>(status.type()),
                         static_cast<int>(status.permissions()),
                         fs::exists(status) ? ContentHash(worktree / path) : "");
  }
  return Sha256(parts);
}

/// An agent's `git add` would otherwise carry these files into snapshots and commits.
void UnstageIncluded(const git::Git& git, const Strings& included) {
  if (included.empty()) return;
  const std::string added =
      git.Run({"diff-index", "--cached", "--name-only", "-z", "--diff-filter=A", "HEAD", "--"});
  std::string staged;
  for (const std::string& file : Split(added, '\0')) {
    if (Has(included, file)) staged += file + '\0';
  }
  if (!staged.empty())
    git.Run({"update-index", "--force-remove", "-z", "--stdin"}, {.input = staged});
}

}  // namespace

Workspace::Workspace(const git::Repository& repository, const fs::path& path,
                     const fs::path& git_dir, std::string refs)
    : repository_(&repository),
      git_(repository.git().In(path, git_dir)),
      git_dir_(git_dir),
      refs_(std::move(refs)),
      ledger_(ReadStored<WorkspaceLedger>(git_dir_ / kLedgerFile).value_or(WorkspaceLedger{})) {}

template <class Field, class Value>
void Workspace::SaveField(Field WorkspaceLedger::* field, Value value) {
  WorkspaceLedger next = ledger_;
  next.*field = std::move(value);
  Save(next);
}

std::optional<Workspace> Workspace::Find(const git::Repository& repository, const fs::path& path,
                                         std::string refs) {
  if (const auto git_dir = git::FindGitDir(repository, path))
    return Workspace(repository, path, *git_dir, std::move(refs));
  return std::nullopt;
}

void Workspace::Forget() {
  fs::remove(git_dir_ / kLedgerFile);
  ledger_ = {};
}

void Workspace::OpenView(const git::Tip& base, bool may_commit) {
  const Snapshot& now = Current();
  const git::Tip head{now.branch == "(detached)" ? "" : now.branch, now.head};
  if (sharer_) SetDue(now);
  git::OpenView(*repository_, path(), git_dir_, {head, base, may_commit && !sharer_});
  if (sharer_) sharer_->start();
}

Strings Workspace::CloseView() {
  const std::optional<ViewSharer> sharer = std::exchange(sharer_, std::nullopt);
  if (!sharer) return TakeViewBack();
  sharer->await();
  Strings remarks = TakeViewBack();
  sharer->conclude();
  SetDue(std::nullopt);
  return remarks;
}

Strings Workspace::TakeViewBack() {
  SaveField(&WorkspaceLedger::has_fetched,
            has_fetched() || fs::exists(git_dir_ / git::kViewFolder / "FETCH_HEAD"));
  git::ViewEnd end = git::CloseView(*repository_, git_, git_dir_, {refs_, ledger_.included});
  if (end.switched_to.empty()) return end.remarks;
  const auto fork = git_.MergeBase("HEAD", end.switched_to);
  if (fork && fork != git_.FindCommit("HEAD")) end.remarks.push_back(MergeFilesFrom(*fork));
  return end.remarks;
}

std::string Workspace::MergeFilesFrom(const std::string& fork) {
  const Snapshot left = Refresh();
  const std::string ref = refs_ + "saved/switched-" + git::Abbreviated(left.tree);
  git::SaveTree(git_, ref, left.tree, fork);
  const auto merged = git::MergedTree(git_, left.head, ref);
  if (!merged) {
    return "switched to an older commit and made conflicting edits there, so its files undo part "
           "of the branch; they stay as it left them";
  }
  Restore(*merged);
  return "switched to an older commit, so its edits there were merged with the branch; as it left "
         "them, they are kept as " +
         ref;
}

const Snapshot& Workspace::Current() { return current_ ? *current_ : Refresh(); }

const Snapshot& Workspace::Refresh() {
  UnstageIncluded(git_, ledger_.included);
  const git::WarmIndex index(git_dir_);
  Save(Survey(index.ReadStatus(git_)));
  return current_.emplace(Snapshot{.head = status_.head,
                                   .branch = status_.branch,
                                   .tree = WriteTree(index.file()),
                                   .nested = NestedHash()});
}

std::string Workspace::Peek() {
  Survey(git::ReadStatus(git_));
  return WriteTree(git_dir_ / "index");
}

std::string Workspace::WriteTree(const fs::path& index) {
  const bool is_head = status_.is_clean && new_files_.empty() && status_.head != "(initial)";
  if (is_head) return TreeOf(status_.head);
  const Strings paths = PathsToStage();
  const std::string digest = DigestOfStaging(path(), index, paths);
  auto& [last_digest, tree] = last_written_;
  // Only a tree that a ref keeps is sure to have outlasted `git gc`.
  if (digest.empty() || digest != last_digest || tree != ledger_.kept_tree)
    last_written_ = {digest, git::ScratchIndex(git_, index).WriteTree(paths)};
  return tree;
}

const std::string& Workspace::TreeOf(const std::string& commit) {
  if (!trees_.contains(commit)) trees_.emplace(commit, git_.TreeOf(commit));
  return trees_.at(commit);
}

WorkspaceLedger Workspace::Survey(git::Status status) {
  status_ = std::move(status);
  const Strings before_visit = ledger_.visit.value_or(Strings{});
  const std::set<std::string> work(before_visit.begin(), before_visit.end());
  const std::set<std::string> included(ledger_.included.begin(), ledger_.included.end());
  WorkspaceLedger next = ledger_;
  next.visit.reset();
  next.leftovers.clear();
  new_files_.clear();
  for (const std::string& file : status_.untracked) {
    if (included.contains(file)) continue;
    const auto known = ledger_.leftovers.find(file);
    if (IsBuilt(file)) {
      next.leftovers[file] = {};
    } else if (ledger_.visit && !work.contains(file)) {
      next.leftovers[file] = ContentHash(path() / file);
    } else if (known != ledger_.leftovers.end() && known->second == ContentHash(path() / file)) {
      next.leftovers.insert(*known);
    } else {
      new_files_.push_back(file);
    }
  }
  return next;
}

bool Workspace::IsBuilt(const std::string& file) const {
  for (std::size_t end = file.find('/'); end != std::string::npos; end = file.find('/', end + 1)) {
    if (std::ranges::binary_search(ledger_.built, file.substr(0, end + 1))) return true;
  }
  return std::ranges::binary_search(ledger_.built, file) ||
         std::ranges::binary_search(ledger_.built, "*" + fs::path(file).extension().string());
}

Strings Workspace::PathsToStage() const {
  Strings paths = status_.changed;
  paths.insert(paths.end(), new_files_.begin(), new_files_.end());
  return paths;
}

std::string Workspace::NestedHash() const {
  std::string changes;
  for (const std::string& inner : status_.nested) {
    if (inner.ends_with('/')) continue;  // Untracked: a test may leave a repository behind.
    changes += git_.In(path() / inner).Attempt({"diff-index", "--patch", "--binary", "HEAD"}).out;
  }
  return changes.empty() ? "" : Sha256(changes);
}

void Workspace::BeginVisit() {
  Current();
  SaveField(&WorkspaceLedger::visit, new_files_);
}

Strings Workspace::leftovers() const {
  Strings files;
  for (const auto& [file, hash] : ledger_.leftovers) files.push_back(file);
  return files;
}

Strings Workspace::nested() { return NestedAmong(git::InnerRepositories(git_)); }

Strings Workspace::NestedAmong(const Strings& repositories) {
  Current();
  Strings paths = status_.nested;
  for (const std::string& inner : repositories) {
    if (!Has(paths, inner) && git::HasOwnCommits(git_.In(path() / inner))) paths.push_back(inner);
  }
  return paths;
}

std::optional<std::string> Workspace::Keep(const std::string& name) {
  const Snapshot& snapshot = Current();
  if (snapshot.tree == ledger_.kept_tree) return std::nullopt;
  git::SaveTree(git_, refs_ + name, snapshot.tree, snapshot.head);
  SaveField(&WorkspaceLedger::kept_tree, snapshot.tree);
  return refs_ + name;
}

bool Workspace::IsKept() {
  const Snapshot& now = Current();
  return now.tree == ledger_.kept_tree || now.tree == TreeOf(now.head);
}

std::string Workspace::FreeRef(const std::string& name) const {
  std::string ref = refs_ + name;
  for (int n = 2; git_.FindCommit(ref); ++n) ref = refs_ + name + "-" + std::to_string(n);
  return ref;
}

std::string Workspace::KeepWork(const std::string& name) {
  std::string ref = FreeRef(name);
  git::SaveTree(git_, ref, Current().tree, Current().head);
  return ref;
}

std::string Workspace::KeepEverything(const std::string& name, const std::string& next_tree) {
  const std::string head = Refresh().head;
  Strings paths = PathsToStage();
  for (const std::string& file : leftovers()) paths.push_back(file);
  if (!next_tree.empty()) {
    for (const std::string& file : git::ChangedPaths(git_, Current().tree, next_tree, "A")) {
      if (fs::is_regular_file(path() / file) && !Has(ledger_.included, file)) paths.push_back(file);
    }
  }
  std::string ref = FreeRef(name);
  const bool is_all_work = paths.size() == PathsToStage().size();
  git::SaveTree(
      git_, ref,
      is_all_work ? Current().tree : git::ScratchIndex(git_, git_dir_ / "index").WriteTree(paths),
      head);
  return ref;
}

void Workspace::Restore(const std::string& tree) {
  Current();
  const git::ScratchIndex index(git_, git_dir_ / "index");
  index.WriteTree(PathsToStage());
  SetDue(Snapshot{.head = Current().head, .tree = tree});
  index.CheckOut(tree);
  WorkspaceLedger next = ledger_;
  next.due.reset();
  // As a visit, so that files which only a newer .gitignore hid do not join the work.
  next.visit = new_files_;
  for (const std::string& file : git::ChangedPaths(git_, Current().tree, tree, "A")) {
    next.leftovers.erase(file);
    std::erase(next.built, file);
    next.visit->push_back(file);
  }
  Save(next);
  Refresh();
}

void Workspace::Stage() {
  UnstageIncluded(git_, ledger_.included);
  Save(Survey(git::WarmIndex(git_dir_).ReadStatus(git_)));
  git::Stage(git_, PathsToStage());
}

Completed Workspace::Rewriting(const std::function<Completed()>& rewrite) {
  SetDue(Current());
  Completed completed = rewrite();
  constexpr int kFirstExitBySignal = 129;
  if (completed.exit_code >= kFirstExitBySignal) MendRewrite();
  SetDue(std::nullopt);
  Refresh();
  return completed;
}

std::optional<std::string> Workspace::MendRewrite() {
  const std::optional<Snapshot> due = ledger_.due;
  if (!due) return std::nullopt;
  git::AwaitGitIn(git_);
  const Snapshot now = Refresh();
  std::optional<std::string> saved;
  if (now.head == due->head && now.tree != due->tree && !git_.FindCommit("MERGE_HEAD")) {
    saved = KeepEverything("saved/cut-short");
    Restore(due->tree);
    if (due->tree == TreeOf(now.head)) Stage();
  }
  SetDue(std::nullopt);
  return saved;
}

void Workspace::SetDue(std::optional<Snapshot> due) {
  SaveField(&WorkspaceLedger::due, std::move(due));
}

void Workspace::MarkIncluded(Strings files) {
  SaveField(&WorkspaceLedger::included, std::move(files));
}

void Workspace::MarkBuilt(const Strings& paths) {
  if (paths.empty()) return;
  Current();
  WorkspaceLedger next = ledger_;
  for (const std::string& built : paths) {
    const auto is_in_it = [&](const std::string& file) {
      if (built.starts_with('*')) return file.ends_with(built.substr(1));
      return built.ends_with('/') ? file.starts_with(built) : file == built;
    };
    if (!IsBuilt(built) && std::ranges::none_of(new_files_, is_in_it)) next.built.push_back(built);
  }
  std::ranges::sort(next.built);
  Save(next);
}

void Workspace::SetMadeBySetup(std::map<std::string, std::string> stamps) {
  SaveField(&WorkspaceLedger::made_by_setup, std::move(stamps));
}

void Workspace::MarkSetupRemoved() {
  WorkspaceLedger next = ledger_;
  next.needs_setup = true;
  next.is_setup_removed = true;
  Save(next);
}

void Workspace::MarkBuiltBySuite(const Strings& folders) {
  WorkspaceLedger next = ledger_;
  for (const std::string& folder : folders) {
    if (!Has(next.built_by_suite, folder)) next.built_by_suite.push_back(folder);
  }
  Save(next);
}

bool Workspace::is_lent() const { return !git::CheckoutBehind(git_dir_); }

void Workspace::MarkLent() {
  Refresh();
  SaveField(&WorkspaceLedger::lent, status_.ignored);
}

void Workspace::SetNeedsSetup(bool needs_setup) {
  WorkspaceLedger next = ledger_;
  next.needs_setup = needs_setup;
  if (!needs_setup) next.is_setup_removed = false;
  Save(next);
}

void Workspace::MarkProvisioned() {
  WorkspaceLedger next = ledger_;
  next.needs_setup = true;
  next.provisioned = true;
  next.kept_tree = git_.TreeOf("HEAD");
  Save(next);
}

void Workspace::Save(const WorkspaceLedger& ledger) {
  if (ledger == ledger_) return;
  WriteStored(git_dir_ / kLedgerFile, ledger);
  ledger_ = ledger;
}

}  // namespace bottega
