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

/// The name of a finding.
constexpr const char* kKnownFailures = "known-failures";

engine::Stop RedBaseStop(const FloorInput& input, const Proof& proof) {
  return {stop::kRedBase, proof.detail + ". The implementer has left the work as it was",
          fmt::format("read {}; {}. With \"test_report\", bottega can tell old failures from new "
                      "ones{}",
                      proof.log, kFreshCheckoutAdvice, input.way_past_red_base)};
}

std::string WhereItRan(const FloorInput& input) {
  const std::string& folder = input.settings.folder;
  if (folder.empty()) return {};
  const auto outside = std::ranges::count_if(
      input.Changes(), [&](const git::Change& change) { return !IsWithin(change.path, folder); });
  const std::string where = "; it ran in " + markdown::CodeSpan(OneLine(folder));
  return outside == 0
             ? where
             : fmt::format("{}, which leaves out {}", where, Counted(outside, "changed file"));
}

Proof Conclude(const FloorInput& input, const SuiteRun& run, const Verdict& verdict) {
  Proof proof = ProofOf(run, verdict);
  proof.detail += WhereItRan(input);
  if (run.made_by != input.testing.id())
    proof.detail += "; this result was reused from an earlier run";
  if (verdict.passes() && run.found_no_tests) proof.label = kNoTests;
  proof.is_neutral = proof.label == kNoTests;
  if (verdict.fails_on_base || proof.label == kFlaky) {
    input.reporter().Warning(proof.detail);
  } else {
    input.reporter().Progress(proof.detail);
  }
  // A test that is refused a write fails on the base too, and would be excused in silence.
  if (verdict.passes() && !run.refused_write.empty()) input.reporter().Warning(run.refused_write);
  if (!verdict.fails_on_base || !input.was_left_as_it_was) return proof;
  proof.answer = Answer::kEscalate;
  proof.label = stop::kRedBase;
  proof.stop = RedBaseStop(input, proof);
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

Proof CheckTests(const FloorInput& input) {
  if (input.settings.test_cmd.empty())
    return {.label = kCannotStart, .detail = "no test_cmd is set"};
  Suite suite(input);
  const SuiteRun& run = suite.Prove();
  Verdict verdict = suite.VerdictOn(run);
  if (input.tree == input.base_tree && !input.was_left_as_it_was) verdict.fails_on_base = false;
  Proof proof = Conclude(input, run, verdict);
  if (!proof.passes() || input.tree == input.base_tree) return proof;
  NoticeKnownFailures(run, verdict, proof);
  proof.is_provisional = suite.IsProvisional();
  if (proof.is_provisional) proof.detail += "; no clean run has confirmed that yet";
  return proof;
}

Proof CheckQuickTests(const FloorInput& input) {
  return CheckQuickTestsOn(input,
                           git::ChangedPaths(input.git(), input.base_tree, input.tree, "AMT"));
}

Proof CheckQuickTestsOn(const FloorInput& input, const Strings& files) {
  Suite suite(input);
  SuiteRequest request = suite.RequestFor(input.tree, kQuickTests, "testing");
  request.line = input.settings.quick_test_cmd;
  request.files = files;
  const auto passes = [&](const SuiteRun& run) {
    return suite.VerdictOn(run, request.extent()).passes();
  };
  const SuiteRun run = suite.On(request, passes);
  if (!run.cannot_start()) return Conclude(input, run, suite.VerdictOn(run, request.extent()));
  // The base lacks the new files, and the command would fail for those alone.
  request.tree = input.base_tree;
  request.files = git::ChangedPaths(input.git(), input.base_tree, input.tree, "MT");
  request.reuse = Reuse::kNone;
  return Conclude(input, run, JudgeAlone(run, !Execute(input, request).cannot_start()));
}

Proof CheckBase(const FloorInput& input) { return ProofOfBase(Suite(input).OnBase()); }

Proof CheckBaseAnew(const FloorInput& input) { return ProofOfBase(BaseRun(input).GetOwn()); }

std::optional<engine::Stop> StopBeforeWork(const FloorInput& input) {
  BaseRun runs(input);
  const SuiteRun& base = runs.Get();
  if (!base.loads_nothing()) return std::nullopt;
  const std::string request = input.request();
  const auto is_asked_for = [&](const results::Test& test) {
    return test.did_not_load && IsNamedIn(request, base.report, test);
  };
  if (std::ranges::any_of(base.report.tests(), is_asked_for)) return std::nullopt;
  return engine::Stop{
      stop::kRedBase,
      fmt::format("on the base, {}\n{}", ProofOfBase(base).detail, CauseInLog(base.log)),
      fmt::format("read {}; {}. If the work is meant to mend this, go on as it is", base.log,
                  kFreshCheckoutAdvice)};
}

bool IsToWriteTestScript(const FloorInput& input, std::string_view request) {
  const Kinds kinds(input.settings);
  return std::ranges::any_of(kinds.TestScripts(), [&](const fs::path& script) {
    return HasPhrase(request, script.filename().string()) &&
           !input.git().HasObject(input.base_tree + ":" + script.string());
  });
}

}  // namespace bottega::proof
