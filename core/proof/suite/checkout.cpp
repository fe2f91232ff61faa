#include "core/proof/suite/checkout.hpp"

#include "core/dispatch/products.hpp"
#include "core/dispatch/provision.hpp"
#include "core/git/inner.hpp"
#include "core/git/worktree.hpp"
#include "core/proof/files/kinds.hpp"
#include "core/proof/files/scripts.hpp"

namespace bottega::proof {
namespace {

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

/// The cache folders, relative to the repository's top.
Strings CachePaths(const Settings& settings, bool with_usual_ones) {
  Strings caches = settings.caches.value_or(with_usual_ones ? settings.usual_caches : Strings{});
  for (std::string& cache : caches)
    cache = WithoutLastSlash((fs::path(settings.folder) / cache).lexically_normal());
  return caches;
}

Settings SettingsForSetup(const FloorInput& input, const SuiteRequest& request) {
  Settings settings = input.settings;
  settings.setup_cmd = request.setup.value_or(settings.setup_cmd);
  return settings;
}

std::string SetupKey(const Settings& settings) {
  return settings.folder + "\n" + settings.setup_cmd;
}

bool MayReuse(const CheckoutLedger& ledger, const FloorInput& input, const SuiteRequest& request) {
  const Settings settings = SettingsForSetup(input, request);
  if (request.reuse == Reuse::kNone || ledger.origin.empty() || ledger.setup != SetupKey(settings))
    return false;
  return request.reuse == Reuse::kAny || ledger.origin == request.origin ||
         (request.wants_results && settings.setup_cmd.empty());
}

/// Setup may see the forge's token only while it runs nothing that the work wrote.
bool RunsOnlyTheBasesCode(const FloorInput& input, const Settings& settings,
                          const std::string& tree) {
  if (tree == input.base_tree) return true;
  if (input.holds_foreign_code) return false;
  const Strings changed = git::ChangedPaths(input.git(), input.base_tree, tree);
  if (std::ranges::any_of(changed, IsManifest)) return false;
  const CommandFiles files =
      FilesBehindSetup(settings.setup_cmd, settings.folder, changed, ReaderOf(input.git(), tree));
  return std::ranges::none_of(changed, [&](const auto& path) { return files.MayRun(path); });
}

}  // namespace

bool IsBestCheckoutFor(const FloorInput& input, const SuiteRequest& request, int number) {
  // Each checkout costs a setup, so one is enough. The work's own runs usually have the first slot.
  if (request.instrumentation) return number == kSlotOfInstrumented;
  const auto ledger = LedgerOfCheckout(input.testing.repository(), {number});
  if (request.reuse != Reuse::kNone) return ledger && MayReuse(*ledger, input, request);
  // A run of the base leaves the work's setup for the runs that follow.
  const bool holds_work = ledger && ledger->is_worth_keeping && ledger->origin == input.tree;
  return request.tree == input.tree || !holds_work || input.settings.caches.has_value();
}

TestCheckout::TestCheckout(const FloorInput& input, const SuiteRequest& request,
                           const TestSlot& slot)
    : input_(input),
      request_(request),
      job_{input.context, input.testing.repository(), slot.lock(),
           input.masker,  input.testing.protection(), input.base},
      id_{slot.number(), request.instrumentation.has_value()},
      git_(input.git().In(PlaceOfCheckout(job_.repository, id_))),
      commit_(request.tree == input.base_tree ? input.base.commit : input.head) {
  if (request.tree != input.base_tree && request.tree != input.git().TreeOf(commit_))
    commit_ = git::SnapshotCommit(input.git(), request.tree, {commit_}, "The work under test");
}

Ending TestCheckout::Prepare(const fs::path& setup_log, RunRecord& run) {
  const fs::path place = git_.directory();
  const std::optional<CheckoutLedger> earlier = TakeLedgerOfCheckout(job_.repository, id_);
  if (!earlier) MakeCheckout(job_.repository, id_, commit_);
  git_dir_ = git::GitDirOf(place).value();
  git_ = input_.git().In(place, git_dir_);
  if (earlier) {
    CheckOutOver(*earlier, run);
  } else {
    fs::remove(git_dir_ / "info/sparse-checkout");  // A fresh clone has every file.
    git::CheckOut(job_.repository, git_, git_dir_, input_.reporter());
    run.is_clean = true;
  }
  RemoveTree(results_dir());
  fs::create_directory(results_dir());
  run.setup = request_.setup.value_or(input_.settings.setup_cmd);
  run.origin = ledger_.origin.empty() ? request_.subject() : ledger_.origin;
  const Environment urls = fs::exists(place / ".gitmodules")
                               ? git::ChangedSubmoduleUrls(git_, input_.base_tree, request_.tree)
                               : Environment{};
  if (const auto complaint = git::CheckOutSubmodules(git_, git_dir_, urls)) {
    run.obstacle = "a fresh clone cannot fetch a submodule at its commit";
    WriteFile(setup_log, input_.masker.Mask(*complaint));
    run.log = setup_log;
    return {};
  }
  git::CopyIncludedFiles(job_.repository, input_.testing.IncludedFiles(), place);
  if (request_.instrumentation) Instrument(*request_.instrumentation);
  return ledger_.origin.empty() ? SetUp(setup_log, run) : Ending{};
}

void TestCheckout::CheckOutOver(const CheckoutLedger& earlier, RunRecord& run) {
  const bool may_reuse = MayReuse(earlier, input_, request_);
  const Strings listed = UsableCaches(CachePaths(input_.settings, false), earlier.last_tree);
  Strings kept = UsableCaches(CachePaths(input_.settings, may_reuse), earlier.last_tree);
  run.had_reuse =
      may_reuse && (kept != listed || !SettingsForSetup(input_, request_).setup_cmd.empty());
  // Only a run that may decide is worth writing every file anew.
  const bool may_decide = request_.instrumentation ? request_.reuse == Reuse::kNone
                                                   : request_.reuse != Reuse::kOfOrigin;
  run.is_clean = !run.had_reuse && may_decide;
  if (may_reuse && !run.is_clean) {
    ledger_ = earlier;
    std::ranges::copy(earlier.made, std::back_inserter(kept));
  }
  if (run.is_clean && kept.empty()) {
    CheckOutAfresh();
  } else {
    // Files that are already right keep their times, or a build would find its cache useless.
    if (run.is_clean) git::EmptySubmodules(git_, git_dir_);
    Reset();
    const std::set<fs::path> places(kept.begin(), kept.end());
    for (const std::string& path : DifferencesFromIndex().untracked)
      RemoveUnlessKept(git_.directory(), path, places);
  }
  if (ledger_.origin.empty()) git::RunCheckoutHook(git_, input_.reporter());
}

void TestCheckout::CheckOutAfresh() {
  for (const fs::path& entry : ListDirectory(git_.directory())) {
    if (entry.filename() != ".git") RemoveTree(entry);
  }
  fs::remove(git_dir_ / "index");
  RemoveTree(git_dir_ / "modules");
  Reset();
}

void TestCheckout::Reset() {
  git::Options options = git::WithoutHooks();
  options.interruptible = true;
  git_.Run({"reset", "--hard", "--quiet", "--no-recurse-submodules", commit_}, options);
}

void TestCheckout::Instrument(const Instrumentation& instrumentation) {
  fs::create_directory(probes_dir());
  for (const auto& [path, text] : instrumentation.texts(probes_dir())) {
    const fs::path file = git_.directory() / path;
    const fs::perms permissions = fs::status(file).permissions();
    WriteFile(file, text);
    fs::permissions(file, permissions);
  }
}

std::vector<std::size_t> TestCheckout::ProbesThatRan() const {
  constexpr std::size_t kMostDigits = 9;
  std::set<std::size_t> numbers;
  for (const fs::path& entry : ListDirectory(probes_dir())) {
    const std::string name = entry.filename();
    if (IsNumber(name) && name.size() <= kMostDigits) numbers.insert(std::stoul(name));
  }
  return {numbers.begin(), numbers.end()};
}

Ending TestCheckout::SetUp(const fs::path& log, RunRecord& run) {
  const Settings settings = SettingsForSetup(input_, request_);
  Ending ending;
  if (!settings.setup_cmd.empty()) {
    ShellCommand command = SetupCommand(settings, log);
    command.confined = !RunsOnlyTheBasesCode(input_, settings, request_.tree);
    if (request_.instrumentation) command.writable.push_back(probes_dir());
    ending = Run(command);
    // Code that only setup runs is not tested.
    if (request_.instrumentation) std::ranges::for_each(ListDirectory(probes_dir()), RemoveTree);
    run.log = log;
    run.setup_left_process = ending.left_process;
    if (ending.cause != EndCause::kExited || ending.exit_code != 0) {
      run.obstacle = "setup_cmd failed";
      return ending;
    }
  }
  ledger_ = {.setup = SetupKey(settings), .origin = request_.subject()};
  if (settings.setup_cmd.empty() && !git::HasCheckoutHook(git_)) return ending;
  Differences made = DifferencesFromIndex();
  const Strings& included = input_.testing.IncludedFiles();
  std::erase_if(made.untracked, [&](const std::string& path) {
    // Python takes its bytecode as fresh when a file changes within a second and keeps its size.
    return fs::path(path).filename() == "__pycache__" || Has(included, path);
  });
  ledger_.made = std::move(made.untracked);
  modified_by_setup_ = std::move(made.modified);
  return ending;
}

Ending TestCheckout::Run(const ShellCommand& command) {
  git::OpenView(job_.repository, git_.directory(), git_dir_, {{"", commit_}, input_.base});
  Ending ending = LaunchShell(job_, git_, command);
  git::CloseView(job_.repository, git_, git_dir_,
                 {"refs/bottega/tests/", input_.testing.IncludedFiles()});
  return ending;
}

void TestCheckout::NoteWhatChanged(RunRecord& run) const {
  constexpr std::size_t kMostFiles = 5000;
  const std::set<fs::path> made(ledger_.made.begin(), ledger_.made.end());
  const Strings caches = CachePaths(input_.settings, true);
  git::Status status = git::ReadStatus(git_);
  for (const std::string& inner : status.nested) {
    if (inner.ends_with('/')) status.untracked.push_back(WithoutLastSlash(inner));
  }
  std::set<std::string> built;
  for (const std::string& file : status.untracked) {
    const auto cache = std::ranges::find_if(
        caches, [&](const std::string& folder) { return file.starts_with(folder + "/"); });
    std::string path = IsCompiled(file) ? "*" + fs::path(file).extension().string() : file;
    if (cache != caches.end()) path = *cache + "/";
    if (!IsAtOrBelowAny(made, file) && built.size() < kMostFiles) built.insert(path);
  }
  run.built = {built.begin(), built.end()};
  run.ignored = BuildFoldersAmong(status.ignored);
  for (const std::string& file : status.changed) {
    if (Has(status.nested, file)) continue;
    if (!Has(modified_by_setup_, file) && run.rewritten_files.size() < kMostFiles)
      run.rewritten_files.push_back(file);
  }
}

// A suite also writes into folders such as data/, where people keep their own files.
Strings TestCheckout::BuildFoldersAmong(Strings ignored) const {
  const std::set<fs::path> made(ledger_.made.begin(), ledger_.made.end());
  const Strings caches = CachePaths(input_.settings, true);
  std::erase_if(ignored, [&](const std::string& place) {
    const fs::path path = git_.directory() / place;
    std::error_code unreadable;
    if (!place.ends_with('/') || fs::is_empty(path, unreadable)) return true;
    if (HasNameOfDependencies(place) || IsAtOrBelowAny(made, WithoutLastSlash(place))) return true;
    if (HoldsAny(place, input_.testing.IncludedFiles())) return true;
    return !HasNameOfBuildFolder(place) && !Has(caches, WithoutLastSlash(place));
  });
  return ignored;
}

void TestCheckout::Release() {
  RemoveTree(results_dir());
  const auto is_there = [&](const std::string& path) {
    return fs::exists(git_.directory() / path);
  };
  const bool has_setup = !SettingsForSetup(input_, request_).setup_cmd.empty();
  ledger_.is_worth_keeping = (has_setup && !ledger_.origin.empty()) ||
                             std::ranges::any_of(CachePaths(input_.settings, true), is_there);
  // What a stranger's code left must not be reused by a later run outside the sandbox.
  if (!input_.settings.setup_launcher.empty()) ledger_.is_worth_keeping = false;
  ledger_.last_tree = request_.tree;
  PutLedgerOfCheckout(git_dir_, ledger_);
}

Strings TestCheckout::UsableCaches(const Strings& caches, const std::string& last_tree) const {
  Strings usable = caches;
  std::erase_if(usable, [&](const auto& cache) { return !fs::exists(git_.directory() / cache); });
  if (usable.empty() || !git_.HasObject(last_tree)) return {};
  for (const std::string& path : git::ChangedPaths(git_, last_tree, request_.tree)) {
    std::erase_if(usable,
                  [&](const auto& cache) { return SpoilsCache(path, git_.directory() / cache); });
  }
  return usable;
}

TestCheckout::Differences TestCheckout::DifferencesFromIndex() const {
  Differences differences;
  // Each entry is a letter, a blank and a path.
  for (const std::string& entry :
       Split(git_.Run({"ls-files", "-z", "-t", "--others", "--modified", "--directory"}), '\0')) {
    Strings& list = entry.front() == '?' ? differences.untracked : differences.modified;
    list.push_back(WithoutLastSlash(entry.substr(2)));
  }
  return differences;
}

}  // namespace bottega::proof
