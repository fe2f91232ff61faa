#include "core/proof/suite/verdict.hpp"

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
  if (!run.obstacle.empty()) return "cannot start, since " + run.obstacle;
  if (run.timed_out_after) return fmt::format("timed out after {} s", *run.timed_out_after);
  if (run.cannot_start()) return fmt::format("cannot start (exit {})", run.exit_code);
  return run.exit_code == 0 ? "exited with 0" : fmt::format("failed (exit {})", run.exit_code);
}

bool HasTestsButNoPass(const SuiteRun& run) {
  return run.report.empty() ? run.found_no_tests && run.has_test_files : !run.has(Outcome::kPassed);
}

/// Whether the base fails without per-test results that could excuse any failure.
bool IsRedThroughout(const SuiteRun& base) {
  return HasTestsButNoPass(base) || (!base.is_green() && !base.has(Outcome::kFailed));
}

struct FailureNames {
  Strings fresh;
  Strings known;
  Strings asked_for;  ///< Known failures that the request names.
};

FailureNames FailuresOf(const SuiteRun& run, const SuiteRun& base, std::string_view request) {
  FailureNames failures;
  if (!run.has(Outcome::kFailed)) return failures;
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
  if (run.found_no_tests) return "found no tests, so none were run";
  if (run.report.empty()) return "passed, going by its exit code: it gave no results by test";
  std::string what = "passed " + Counted(run.report.Count(Outcome::kPassed), "test");
  if (const int skipped = run.report.Count(Outcome::kSkipped); skipped > 0)
    what += fmt::format(" and skipped {}", skipped);
  if (known > 0) what += ", beside " + Counted(known, "known failure");
  return what;
}

std::string WhyNonePassed(const SuiteRun& run) {
  if (run.report.empty()) return "it found no test, although the project has test files";
  if (run.loads_nothing()) return "no test passed, since test files did not load";
  return run.has(Outcome::kFailed) ? "no test passed" : "every test was skipped";
}

/// For a run in which no test fails anew.
Verdict JudgeEnding(const SuiteRun& run, const SuiteRun& base, std::size_t known, Extent extent) {
  const std::string ending = HowItEnded(run);
  const bool is_whole = extent == Extent::kWholeSuite;
  if (is_whole && HasTestsButNoPass(run)) {
    Verdict verdict = Against(fmt::format("{}, and {}", ending, WhyNonePassed(run)));
    verdict.fails_on_base = IsRedThroughout(base);
    return verdict;
  }
  Verdict verdict{.what = WhatPassed(run, known)};
  if (run.exit_code == 0) {
    if (!is_whole || !run.report.empty() || !base.has(Outcome::kPassed)) return verdict;
    return Against(ending +
                   ", but it gave no results by test, as it does on the base. If the command "
                   "now sets NODE_OPTIONS or PYTHONPATH, it must keep what they hold");
  }
  const bool may_be_excused = known > 0 || (run.found_no_tests && base.found_no_tests);
  const bool is_like_base = !is_whole || run.exit_code == base.exit_code;
  if (run.excuse == Excuse::kRefuted) {
    verdict = Against(ending +
                      " for another reason than the base does: with the known failures set "
                      "aside, it passes on the base and still fails on this work");
  } else if (!may_be_excused || (!is_like_base && run.excuse != Excuse::kCertain)) {
    verdict = Against(ending);
    verdict.fails_on_base = IsRedThroughout(base);
  }
  verdict.needs_excuse = may_be_excused && run.excuse == Excuse::kUnproved;
  return verdict;
}

Verdict JudgeTests(const SuiteRun& run, const SuiteRun& base, std::string_view request,
                   Extent extent) {
  const FailureNames failures = FailuresOf(run, base, request);
  Verdict verdict = JudgeEnding(run, base, failures.known.size(), extent);
  if (!failures.fresh.empty()) {
    verdict =
        Against(fmt::format("{}, and {} failed: {}", HowItEnded(run),
                            Counted(failures.fresh.size(), "test"), Summarize(failures.fresh)));
  } else if (!failures.asked_for.empty()) {
    verdict = Against(fmt::format("{}, and the request names these, which still fail: {}",
                                  HowItEnded(run), Summarize(failures.asked_for)));
  }
  verdict.known_failures = failures.known;
  return verdict;
}

/// What a person can change, where the way in which bottega runs the suite may be the cause.
std::string AdviceOn(const SuiteRun& run) {
  std::string advice;
  if (!run.lacked_files.empty()) {
    advice += fmt::format(
        ". The suite seems to need {}, which git ignores: list it in .worktreeinclude to have it "
        "copied from your checkout, or have \"setup_cmd\" make it",
        Summarize(run.lacked_files));
  }
  if (!run.refused_write.empty()) advice += ". " + run.refused_write;
  if (run.setup_left_process) {
    advice +=
        ". setup_cmd left a process running, and that process was ended before the tests began: "
        "start a service that the tests need in \"test_cmd\"";
  }
  return advice;
}

}  // namespace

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

Strings DoubtsAbout(const SuiteRun& run, const Verdict& verdict) {
  constexpr std::size_t kMostKnownFailures = 5;
  constexpr std::size_t kTestsPerKnownFailure = 10;
  const std::size_t known = verdict.known_failures.size();
  const std::size_t all = run.report.tests().size();
  Strings doubts;
  if (known > kMostKnownFailures && known * kTestsPerKnownFailure > all) {
    doubts.push_back(
        fmt::format("{} of the {} tests fail on the base too, so they say nothing about this work",
                    known, all));
  }
  if (verdict.needs_excuse) {
    doubts.emplace_back(
        "the test command fails on the base too, and bottega could not make sure that this work "
        "adds no other cause, such as a later step that fails or never runs");
  }
  if (!doubts.empty()) doubts.back() += AdviceOn(run);
  return doubts;
}

engine::Proof ProofOf(const SuiteRun& run, const Verdict& verdict) {
  engine::Proof proof{.answer = verdict.answer,
                      .label = verdict.passes() ? "passed" : "tests-failed",
                      .detail = fmt::format("`{}` {}", run.line, verdict.what),
                      .command = run.line,
                      .log = run.log,
                      .tests = verdict.known_failures};
  if (verdict.answer == Answer::kEscalate) proof.label = kCannotStart;
  if (verdict.fails_on_base) proof.detail += "; it fails on the base too, without this work";
  if (!verdict.passes()) proof.detail += AdviceOn(run);
  if (verdict.passes() && run.is_flaky) {
    proof.label = kFlaky;
    proof.detail += ", but it failed on the same work before: it is flaky";
  }
  return proof;
}

bool IsNamedIn(std::string_view request, const results::Report& report, const results::Test& test) {
  const std::string_view name = results::StemOf(test.name);
  // A test named by a plain word, such as "works", matches only in backticks.
  const bool is_plain_word = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1) == name.npos;
  if (!is_plain_word && HasPhrase(request, name)) return true;
  if (HasPhrase(request, fmt::format("`{}`", name))) return true;
  return HasPhrase(request, fs::path(report.GroupOf(test).file).filename().string());
}

}  // namespace bottega::proof
