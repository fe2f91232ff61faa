#include "core/proof/suite/suite_run.hpp"

#include <fmt/core.h>

#include "core/proof/files/words.hpp"
#include "core/system/amounts.hpp"
#include "core/system/files.hpp"

namespace bottega::proof {
namespace {

using engine::Answer;
using results::Outcome;

Verdict Against(const std::string& what) { return {.answer = Answer::kRefuse, .what = what}; }

std::string HowItEnded(const SuiteRun& run) {
  if (run.failed_in_setup) return "cannot start, since setup_cmd failed";
  if (run.timed_out_after) return fmt::format("timed out after {} s", *run.timed_out_after);
  if (run.cannot_start()) return fmt::format("cannot start (exit {})", run.exit_code);
  return run.exit_code == 0 ? "exited with 0" : fmt::format("failed (exit {})", run.exit_code);
}

/// It fails, and its results by test do not say why.
bool IsRedThroughout(const SuiteRun& base) {
  return !base.is_green() &&
         (base.report.Count(Outcome::kPassed) == 0 || base.report.Count(Outcome::kFailed) == 0);
}

struct Failures {
  Strings fresh;
  Strings known;
  Strings asked_for;  ///< Known, but the request names them.
};

Failures FailuresOf(const SuiteRun& run, const SuiteRun& base, std::string_view request) {
  Failures failures;
  if (run.report.Count(Outcome::kFailed) == 0) return failures;
  const auto on_base = results::Counterparts(run.report, base.report);
  for (std::size_t index = 0; const results::Test& test : run.report.tests()) {
    const results::Test* before = on_base[index++];
    if (test.outcome != Outcome::kFailed) continue;
    Strings* list = IsNamedIn(request, run.report, test) ? &failures.asked_for : &failures.known;
    if (before == nullptr || before->outcome != Outcome::kFailed) list = &failures.fresh;
    list->push_back(run.report.NameOf(test));
  }
  return failures;
}

std::string WhatPassed(const SuiteRun& run, std::size_t known) {
  if (run.report.empty()) return "passed, going by its exit code: it gave no results by test";
  std::string what = "passed " + Counted(run.report.Count(Outcome::kPassed), "test");
  if (const int skipped = run.report.Count(Outcome::kSkipped); skipped > 0)
    what += fmt::format(" and skipped {}", skipped);
  if (known > 0) {
    what += fmt::format(", beside {}; tests that it would run only after those are not proved",
                        Counted(known, "known failure"));
  }
  return what;
}

Verdict JudgeTests(const SuiteRun& run, const SuiteRun& base, std::string_view request,
                   Extent extent) {
  const std::string ending = HowItEnded(run);
  const Failures failures = FailuresOf(run, base, request);
  Verdict verdict{.what = WhatPassed(run, failures.known.size())};
  // Known failures explain an exit code only if they led to the same one on the base.
  const bool is_explained =
      !failures.known.empty() &&
      (extent == Extent::kSomeFiles ||
       (run.exit_code == base.exit_code && run.report.Count(Outcome::kPassed) > 0));
  if (!failures.fresh.empty()) {
    verdict =
        Against(fmt::format("{}, and {} failed: {}", ending, Counted(failures.fresh.size(), "test"),
                            Summarize(failures.fresh)));
  } else if (!failures.asked_for.empty()) {
    verdict = Against(fmt::format("{}, and the request names these, which still fail: {}", ending,
                                  Summarize(failures.asked_for)));
  } else if (run.exit_code != 0 && !is_explained) {
    verdict = Against(ending);
    verdict.fails_on_base = IsRedThroughout(base);
  } else if (extent == Extent::kWholeSuite && run.report.empty() && !base.report.empty()) {
    verdict = Against(ending +
                      ", but it gave no results by test, as it does on the base. If the command "
                      "now sets NODE_OPTIONS or PYTHONPATH, it must keep what they hold");
  }
  verdict.known_failures = failures.known;
  return verdict;
}

}  // namespace

bool SuiteRun::cannot_start() const {
  return failed_in_setup || (!timed_out_after && (exit_code == 126 || exit_code == 127));
}

bool SuiteRun::is_green() const {
  return exited_well() && damage.empty() && report.Count(Outcome::kFailed) == 0;
}

Strings SuiteRun::NamesOf(Outcome outcome) const {
  Strings names;
  for (const results::Test& test : report.tests()) {
    if (test.outcome == outcome) names.push_back(report.NameOf(test));
  }
  return names;
}

Verdict Judge(const SuiteRun& run, const SuiteRun& base, std::string_view request, Extent extent) {
  if (run.cannot_start()) return JudgeAlone(run, !base.cannot_start());
  if (!run.timed_out_after && run.damage.empty()) return JudgeTests(run, base, request, extent);
  Verdict verdict = Against(HowItEnded(run));
  if (!run.timed_out_after) verdict.what += ", and its test report " + run.damage;
  verdict.fails_on_base = IsRedThroughout(base);
  return verdict;
}

Verdict JudgeAlone(const SuiteRun& run, bool starts_on_base) {
  if (run.exited_well()) return {.what = "passed"};
  if (!run.cannot_start()) return Against(HowItEnded(run));
  const std::string what = fmt::format("{}; see {}", HowItEnded(run), run.log);
  if (starts_on_base) return Against(what + "; it starts on the base, without this work");
  return {.answer = Answer::kEscalate, .what = what};
}

engine::Proof ProofOf(const SuiteRun& run, const Verdict& verdict) {
  engine::Proof proof{.answer = verdict.answer,
                      .label = verdict.passes() ? "passed" : "tests-failed",
                      .detail = fmt::format("`{}` {}", run.line, verdict.what),
                      .command = run.line,
                      .log = run.log,
                      .tests = verdict.known_failures};
  if (verdict.answer == Answer::kEscalate) proof.label = "cannot-start";
  if (verdict.fails_on_base) proof.detail += "; it fails on the base too, without this work";
  if (verdict.passes() && run.is_flaky) {
    proof.label = "flaky";
    proof.detail += ", but it failed on the same work before: it is flaky";
  }
  return proof;
}

bool IsNamedIn(std::string_view request, const results::Report& report, const results::Test& test) {
  const std::string_view name = results::StemOf(test.name);
  // A test called "works" is not meant wherever that word stands.
  const bool is_plain_word = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1) == name.npos;
  if (!is_plain_word && HasPhrase(request, name)) return true;
  if (HasPhrase(request, fmt::format("`{}`", name))) return true;
  return HasPhrase(request, fs::path(report.GroupOf(test).file).filename().string());
}

}  // namespace bottega::proof
