#include "core/proof/coverage/mutant_runs.hpp"

#include <fmt/core.h>

#include "core/proof/suite/execution.hpp"
#include "core/proof/suite/run_cache.hpp"
#include "core/system/hash.hpp"

namespace bottega::proof {
namespace {

constexpr double kLeastBudgetSeconds = 8;
constexpr double kBudgetInSuiteRuns = 1.5;
constexpr double kLeastHangSeconds = 5;
constexpr double kHangInControlRuns = 5;

std::string HashOfTests(const FloorInput& input, const WorkFiles& files) {
  Strings parts{input.base_tree, files.MarkOf(files.Configuration())};
  for (const auto& [path, text] : files.TestTexts()) parts.insert(parts.end(), {path, text.after});
  return Sha256(git::NulTerminated(parts));
}

}  // namespace

MutantRuns::MutantRuns(const FloorInput& input, Suite& suite, ProbedSuite& probed,
                       const WorkFiles& files)
    : input_(input),
      suite_(suite),
      probed_(probed),
      tests_(HashOfTests(input, files)),
      budget_seconds_(
          std::max(kLeastBudgetSeconds, kBudgetInSuiteRuns * suite.OnWork().seconds())) {
  if (input.settings.setup_cmd.empty()) needs_setup_ = false;
}

MutantRuns::Control MutantRuns::AllTests() const {
  const SuiteRun& work = suite_.OnWork();
  SuiteRequest request = probed_.RequestForAllTests();
  // A known failure would stop the run before a test could notice the mutant.
  if (!work.has(results::Outcome::kFailed)) request.selection.emplace();
  const auto& with_probes = probed_.of_all_tests();
  return {request, &work, with_probes ? with_probes->run.exit_code : work.exit_code};
}

std::optional<Fate> MutantRuns::Try(const Mutant& mutant) {
  const bool is_body = mutant.emptied != nullptr;
  const auto& changed = probed_.of_changed_tests();
  if (!changed || !changed->run.ran_probe(mutant.statement.probe))
    return TryWithAllTests(mutant, false);
  const auto fate =
      TryWith({changed->request, &changed->run, changed->run.exit_code}, mutant, false);
  // Another test may notice what the changed ones do not, so a finding waits for the whole suite.
  return fate == Fate::kSurvived ? TryWithAllTests(mutant, is_body) : fate;
}

std::optional<Fate> MutantRuns::TryWithAllTests(const Mutant& mutant, bool is_due) {
  const std::optional<Fate> fate = TryWith(AllTests(), mutant, is_due);
  // A test that reads the source text would fail on the mutant's probe alone.
  return fate == Fate::kKilled && !probed_.AllTestsTolerateProbes() ? Fate::kNoAnswer : fate;
}

std::optional<Fate> MutantRuns::TryWith(const Control& control, const Mutant& mutant, bool is_due) {
  SuiteRequest request = control.request;
  request.name = "mutant";
  request.purpose =
      fmt::format("trying a mutant of {}:{}", OneLine(mutant.file->path), mutant.line);
  request.reuse = Reuse::kAny;
  request.instrumentation = {Sha256(tests_ + mutant.identity), [&](const fs::path& folder) {
                               return std::map{std::pair{mutant.file->path, mutant.text(folder)}};
                             }};
  request.limits_memory = true;
  request.timeout_seconds =
      std::min(input_.settings.test_timeout,
               std::max(kLeastHangSeconds, kHangInControlRuns * control.run->seconds()));
  const auto fate_in = [&](const SuiteRun& run) {
    return FateIn(run, *control.run, control.exit_code);
  };

  const RunCache cache(input_, request);
  std::optional<SuiteRun> run = cache.Take();
  if (!run || !MayStand(*run, fate_in(*run), mutant)) {
    const bool fits = spent_seconds_ + control.run->seconds() <= budget_seconds_;
    if (!fits && !is_due && !input_.is_thorough) return std::nullopt;
    cache.Put(run.emplace(RunAnew(request)));
  }
  // A cached run of this very tree costs what it did then, so that the tree's answer never changes.
  if (run->tree == input_.tree) spent_seconds_ += run->seconds() + run->seconds_to_prepare;
  return fate_in(*run);
}

bool MutantRuns::MayStand(const SuiteRun& kept, Fate fate, const Mutant& mutant) const {
  if (kept.tree == input_.tree && kept.made_for == input_.owner()) return true;
  if (fate == Fate::kNoAnswer) return false;
  // A change to a function's callers may be what mends a finding.
  return fate == Fate::kKilled || mutant.emptied == nullptr || kept.tree == input_.tree;
}

SuiteRun MutantRuns::RunAnew(SuiteRequest request) {
  request.sharing = SharingForFailure(input_);
  if (needs_setup_ == true) request.reuse = Reuse::kNone;
  SuiteRun run = Execute(input_, request);
  if (needs_setup_ || !run.had_reuse) return run;
  if (run.ran_probe(source::kMutantProbe)) {
    needs_setup_ = false;
    return run;
  }
  request.reuse = Reuse::kNone;
  run = Execute(input_, request);
  if (run.ran_probe(source::kMutantProbe)) needs_setup_ = true;
  return run;
}

}  // namespace bottega::proof
