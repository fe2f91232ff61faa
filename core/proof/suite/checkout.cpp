#include "core/proof/suite/checkout.hpp"

#include <fmt/core.h>

#include "core/dispatch/provision.hpp"
#include "core/git/inner.hpp"
#include "core/git/worktree.hpp"
#include "core/proof/files/kinds.hpp"
#include "core/system/json_file.hpp"

namespace bottega::proof {
namespace {

constexpr const char* kCheckoutLedgerFile = "bottega-tests.json";

/// Beside the other worktrees, so that a path such as ../library leads to the same place.
fs::path PlaceOfCheckout(const git::Repository& repository, int number) {
  return git::FindWorktree(repository, fmt::format("tests.{}", number));
}

std::optional<CheckoutLedger> LedgerAt(const fs::path& place) {
  const auto git_dir = git::GitDirOf(place);
  return git_dir ? ReadStored<CheckoutLedger>(*git_dir / kCheckoutLedgerFile) : std::nullopt;
}

void RemoveCheckout(const git::Repository& repository, const fs::path& place) {
  // Of a repository that was moved, git no longer knows it.
  if (!git::FindGitDir(repository, place)) RemoveTree(place);
  git::RemoveWorktree(repository, place);
}

std::string WithoutLastSlash(std::string path) {
  if (path.ends_with('/')) path.pop_back();
  return path;
}

bool IsAtOrBelowAny(const std::set<fs::path>& places, fs::path path) {
  while (!path.empty() && !places.contains(path)) path = path.parent_path();
  return !path.empty();
}

void RemoveUnlessKept(const fs::path& top, const fs::path& path, const std::set<fs::path>& kept) {
  if (IsAtOrBelowAny(kept, path)) return;
  const auto next = kept.upper_bound(path);
  const bool leads_to_kept = next != kept.end() && IsWithin(*next, path);
  if (!leads_to_kept || !fs::is_directory(fs::symlink_status(top / path)))
    return RemoveTree(top / path);
  for (const fs::path& inner : ListDirectory(top / path))
    RemoveUnlessKept(top, path / inner.filename(), kept);
}

}  // namespace

TestCheckout::TestCheckout(const Trial& trial, const Turn& turn)
    : trial_(trial),
      site_{trial.context, trial.testing.repository(), turn.lock(),
            trial.masker,  trial.testing.protection(), trial.base},
      git_(trial.git().In(PlaceOfCheckout(site_.repository, turn.number()))) {}

void TestCheckout::Hold(const std::string& tree) {
  const fs::path place = git_.directory();
  tree_ = tree;
  commit_ = tree == trial_.base_tree ? trial_.base.commit : trial_.head;
  if (tree != trial_.base_tree && tree != trial_.git().TreeOf(commit_))
    commit_ = git::SnapshotCommit(trial_.git(), tree, {commit_}, "The work under test");
  const std::optional<CheckoutLedger> known = LedgerAt(place);
  if (!known) Make(commit_);
  git_dir_ = git::GitDirOf(place).value();
  git_ = trial_.git().In(place, git_dir_);
  fs::remove(git_dir_ / kCheckoutLedgerFile);
  ledger_ = known.value_or(CheckoutLedger{});
  if (!IsSetUpFor(tree)) ledger_ = {};

  const Strings& included = trial_.testing.IncludedFiles();
  const bool is_first_use = trial_.testing.IsFirstUseOf(place);
  if (known) {
    Reset();
    Strings kept = CachesThatHoldAfter(known->last_tree);
    std::ranges::copy(ledger_.made, std::back_inserter(kept));
    if (!is_first_use) std::ranges::copy(included, std::back_inserter(kept));
    RemoveAllBut(kept);
    if (ledger_.setup_tree.empty()) git::RunCheckoutHook(git_, trial_.reporter());
  } else {
    git::CheckOut(site_.repository, git_, git_dir_, trial_.reporter());
    Reset();
  }
  git::CheckOutSubmodules(site_.repository, git_, git_dir_, trial_.reporter());
  git::CopyIncludedFiles(site_.repository, included, place);
  if (ledger_.setup_tree.empty() && !NeedsSetup()) NoteWhatWasMade();
  RemoveTree(results_dir());
  fs::create_directory(results_dir());
}

void TestCheckout::Make(const std::string& commit) {
  RemoveCheckout(site_.repository, git_.directory());
  git::AddWorktree(site_.repository, git_.directory(), "", commit);
}

void TestCheckout::Reset() {
  git::Options options = git::WithoutHooks();
  options.interruptible = true;
  git_.Run({"reset", "--hard", "--quiet", "--no-recurse-submodules", commit_}, options);
  if (!fs::exists(git_dir_ / "info/sparse-checkout")) return;
  // The work may lie outside the folders that the user has chosen.
  git_.Run({"checkout-index", "--force", "--ignore-skip-worktree-bits", "-z", "--stdin"},
           {.input = git::NulTerminated(git::ChangedPaths(git_, trial_.base_tree, tree_, "AMT"))});
}

bool TestCheckout::IsSetUpFor(const std::string& tree) const {
  const Settings& settings = trial_.settings;
  if (ledger_.setup_tree.empty() || ledger_.setup != settings.folder + "\n" + settings.setup_cmd)
    return false;
  if (settings.setup_cmd.empty() || ledger_.setup_tree == tree) return true;
  if (!git_.HasObject(ledger_.setup_tree)) return false;
  // A script that setup_cmd names steers it too.
  Settings commands = settings;
  commands.test_cmd += " " + settings.setup_cmd;
  const Kinds kinds(commands);
  return std::ranges::none_of(git::ChangedPaths(git_, ledger_.setup_tree, tree),
                              [&](const std::string& path) { return kinds.Steers(path); });
}

Ending TestCheckout::SetUp(const fs::path& log) {
  ShellCommand command = SetupCommand(trial_.settings, log);
  // On any other tree it may run what an agent wrote, so it gets no forge token.
  command.confined = tree_ != trial_.base_tree;
  Ending ending = Run(command);
  Reset();
  if (ending.cause == EndCause::kExited && ending.exit_code == 0) NoteWhatWasMade();
  return ending;
}

void TestCheckout::NoteWhatWasMade() {
  ledger_.setup = trial_.settings.folder + "\n" + trial_.settings.setup_cmd;
  ledger_.setup_tree = tree_;
  ledger_.made = Untracked();
  const Strings& included = trial_.testing.IncludedFiles();
  std::erase_if(ledger_.made, [&](const std::string& path) {
    // Python takes its bytecode as fresh when a file changes within a second and keeps its size.
    return fs::path(path).filename() == "__pycache__" ||
           std::ranges::any_of(included,
                               [&](const std::string& file) { return IsWithin(file, path); });
  });
}

Ending TestCheckout::Run(const ShellCommand& command) {
  git::OpenView(site_.repository, git_.directory(), git_dir_, {{"", commit_}, trial_.base});
  Ending ending = LaunchShell(site_, git_, command);
  git::CloseView(site_.repository, git_, git_dir_,
                 {"refs/bottega/tests/", trial_.testing.IncludedFiles()});
  return ending;
}

Strings TestCheckout::Built() const {
  constexpr std::size_t kMostBuilt = 5000;
  const std::set<fs::path> made(ledger_.made.begin(), ledger_.made.end());
  const Strings caches = Caches();
  std::set<std::string> built;
  for (const std::string& file :
       Split(git_.Run({"ls-files", "-z", "--others", "--exclude-standard"}), '\0')) {
    const auto cache = std::ranges::find_if(
        caches, [&](const std::string& folder) { return file.starts_with(folder + "/"); });
    std::string path = IsCompiled(file) ? "*" + fs::path(file).extension().string() : file;
    if (cache != caches.end()) path = *cache + "/";
    if (!IsAtOrBelowAny(made, file) && built.size() < kMostBuilt) built.insert(path);
  }
  return {built.begin(), built.end()};
}

void TestCheckout::Release() {
  RemoveTree(results_dir());
  const auto is_there = [&](const std::string& path) {
    return fs::exists(git_.directory() / path);
  };
  ledger_.is_worth_keeping = (!trial_.settings.setup_cmd.empty() && !ledger_.made.empty()) ||
                             std::ranges::any_of(Caches(), is_there);
  ledger_.last_tree = tree_;
  WriteStored(git_dir_ / kCheckoutLedgerFile, ledger_);
}

Strings TestCheckout::Caches() const {
  Strings caches = trial_.settings.caches.value_or(Strings{});
  for (std::string& cache : caches)
    cache = WithoutLastSlash((fs::path(trial_.settings.folder) / cache).lexically_normal());
  return caches;
}

Strings TestCheckout::CachesThatHoldAfter(const std::string& last_tree) const {
  Strings caches = Caches();
  if (caches.empty() || !git_.HasObject(last_tree)) return {};
  for (const std::string& path : git::ChangedPaths(git_, last_tree, tree_)) {
    std::erase_if(caches,
                  [&](const auto& cache) { return SpoilsCache(path, git_.directory() / cache); });
  }
  return caches;
}

Strings TestCheckout::Untracked() const {
  Strings paths = Split(git_.Run({"ls-files", "-z", "--others", "--directory"}), '\0');
  std::ranges::transform(paths, paths.begin(), WithoutLastSlash);
  return paths;
}

void TestCheckout::RemoveAllBut(const Strings& kept) const {
  const std::set<fs::path> places(kept.begin(), kept.end());
  for (const std::string& path : Untracked()) RemoveUnlessKept(git_.directory(), path, places);
}

void RemoveTestCheckouts(const Testing& testing, Removal removal) {
  for (int number = CountOfTurns(testing); number > 0; --number) {
    const fs::path place = PlaceOfCheckout(testing.repository(), number);
    if (!fs::exists(place)) continue;
    const std::optional<NodeLock> lock = TryLockCheckout(testing, number);
    const bool stays = removal == Removal::kOfEmptyOnes &&
                       LedgerAt(place).value_or(CheckoutLedger{}).is_worth_keeping;
    if (lock && !stays) RemoveCheckout(testing.repository(), place);
  }
}

}  // namespace bottega::proof
