#include "core/proof/floors/tests.hpp"

#include <fmt/core.h>

#include "core/git/trees.hpp"
#include "core/markdown/embed.hpp"
#include "core/proof/files/kinds.hpp"
#include "core/proof/files/words.hpp"
#include "core/proof/findings.hpp"
#include "core/proof/suite/cause.hpp"
#include "core/proof/suite/execution.hpp"
#include "core/proof/suite/suite.hpp"
#include "core/system/amounts.hpp"

namespace bottega::proof {
namespace {

engine::Stop RedBaseStop(const Trial& trial, const Proof& proof) {
  return {kRedBase, proof.detail + ". The implementer has left the work as it was",
          fmt::format("read {}; {}. With \"test_report\", bottega can tell old failures from new "
                      "ones{}",
                      proof.log, kFreshCheckoutAdvice, trial.way_past_red_base)};
}

std::string WhereItRan(const Trial& trial) {
  const std::string& folder = trial.settings.folder;
  if (folder.empty()) return {};
  const auto outside = std::ranges::count_if(
      trial.Changes(), [&](const git::Change& change) { return !IsWithin(change.path, folder); });
  const std::string where = "; it ran in " + markdown::CodeSpan(OneLine(folder));
  return outside == 0
             ? where
             : fmt::format("{}, which leaves out {}", where, Counted(outside, "changed file"));
}

Proof Conclude(const Trial& trial, const SuiteRun& run, const Verdict& verdict) {
  Proof proof = ProofOf(run, verdict);
  proof.detail += WhereItRan(trial);
  if (run.made_by != trial.testing.id())
    proof.detail += "; this result was reused from an earlier run";
  if (verdict.passes() && run.found_no_tests) proof.label = kNoTests;
  if (verdict.fails_on_base || proof.label == "flaky") {
    trial.reporter().Warning(proof.detail);
  } else {
    trial.reporter().Progress(proof.detail);
  }
  // A test that is refused a write fails on the base too, and would be excused in silence.
  if (verdict.passes() && !run.refused_write.empty()) trial.reporter().Warning(run.refused_write);
  if (!verdict.fails_on_base || !trial.was_left_as_it_was) return proof;
  proof.answer = Answer::kEscalate;
  proof.label = kRedBase;
  proof.stop = RedBaseStop(trial, proof);
  return proof;
}

void NoticeKnownFailures(const SuiteRun& run, const Verdict& verdict, Proof& proof) {
  Notices notices(kTests);
  for (const std::string& doubt : DoubtsAbout(run, verdict))
    notices.Add(kKnownFailures, doubt, Join(verdict.known_failures, "\n"));
  proof.findings = notices.Conclude({}).findings;
}

Proof ProofOfBase(const SuiteRun& base) {
  Verdict verdict = Judge(base, base, "");
  verdict.fails_on_base = false;
  return ProofOf(base, verdict);
}

}  // namespace

Proof CheckTests(const Trial& trial) {
  if (trial.settings.test_cmd.empty())
    return {.label = "cannot-start", .detail = "no test_cmd is set"};
  Suite suite(trial);
  const SuiteRun& run = suite.Prove();
  Verdict verdict = suite.VerdictOn(run);
  if (trial.tree == trial.base_tree && !trial.was_left_as_it_was) verdict.fails_on_base = false;
  Proof proof = Conclude(trial, run, verdict);
  if (!proof.passes() || trial.tree == trial.base_tree) return proof;
  NoticeKnownFailures(run, verdict, proof);
  proof.is_provisional = suite.IsProvisional();
  if (proof.is_provisional) proof.detail += "; no clean run has confirmed that yet";
  return proof;
}

Proof CheckQuickTests(const Trial& trial) {
  return CheckQuickTestsOn(trial,
                           git::ChangedPaths(trial.git(), trial.base_tree, trial.tree, "AMT"));
}

Proof CheckQuickTestsOn(const Trial& trial, const Strings& files) {
  Suite suite(trial);
  SuiteRequest request = suite.RequestFor(trial.tree, kQuickTests, "testing");
  request.line = trial.settings.quick_test_cmd;
  request.files = files;
  const auto passes = [&](const SuiteRun& run) {
    return suite.VerdictOn(run, request.extent()).passes();
  };
  const SuiteRun run = suite.On(request, passes);
  if (!run.cannot_start()) return Conclude(trial, run, suite.VerdictOn(run, request.extent()));
  // The base lacks the new files, and the command would fail for those alone.
  request.tree = trial.base_tree;
  request.files = git::ChangedPaths(trial.git(), trial.base_tree, trial.tree, "MT");
  request.reuse = Reuse::kNone;
  return Conclude(trial, run, JudgeAlone(run, !Execute(trial, request).cannot_start()));
}

Proof CheckBase(const Trial& trial) { return ProofOfBase(Suite(trial).OnBase()); }

Proof CheckBaseAnew(const Trial& trial) { return ProofOfBase(BaseRun(trial).GetOwn()); }

std::optional<engine::Stop> StopBeforeWork(const Trial& trial) {
  BaseRun runs(trial);
  const SuiteRun& base = runs.Get();
  if (!base.loads_nothing()) return std::nullopt;
  const std::string request = trial.request();
  const auto is_asked_for = [&](const results::Test& test) {
    return test.did_not_load && IsNamedIn(request, base.report, test);
  };
  if (std::ranges::any_of(base.report.tests(), is_asked_for)) return std::nullopt;
  return engine::Stop{
      kRedBase, fmt::format("on the base, {}\n{}", ProofOfBase(base).detail, CauseInLog(base.log)),
      fmt::format("read {}; {}. If the work is meant to mend this, go on as it is", base.log,
                  kFreshCheckoutAdvice)};
}

bool IsToWriteTestScript(const Trial& trial, std::string_view request) {
  const Kinds kinds(trial.settings);
  return std::ranges::any_of(kinds.TestScripts(), [&](const fs::path& script) {
    return HasPhrase(request, script.filename().string()) &&
           !trial.git().HasObject(trial.base_tree + ":" + script.string());
  });
}

}  // namespace bottega::proof
