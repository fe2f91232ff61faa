#include "core/proof/suite/suite_run.hpp"

namespace bottega::proof {

using results::Outcome;

bool SuiteRun::cannot_start() const {
  return !obstacle.empty() || (!timed_out_after && (exit_code == 126 || exit_code == 127));
}

bool SuiteRun::is_green() const {
  return exited_well() && damage.empty() && !has(Outcome::kFailed);
}

bool SuiteRun::loads_nothing() const {
  return !has(Outcome::kPassed) &&
         std::ranges::any_of(report.tests(), &results::Test::did_not_load);
}

double SuiteRun::seconds() const { return static_cast<double>(ended_ms - began_ms) / 1000; }

Strings SuiteRun::NamesOf(Outcome outcome) const {
  Strings names;
  for (const results::Test& test : report.tests()) {
    if (test.outcome == outcome) names.push_back(report.NameOf(test));
  }
  return names;
}

results::Report SuiteRun::Failures() const {
  results::Report failures;
  for (const results::Test& test : report.tests()) {
    if (test.outcome == Outcome::kFailed) failures.Copy(report, test);
  }
  return failures;
}

std::vector<const results::Test*> SuiteRun::FailuresBeyond(const SuiteRun& other) const {
  const auto there = results::Counterparts(report, other.report);
  std::vector<const results::Test*> failures;
  for (std::size_t index = 0; const results::Test& test : report.tests()) {
    const results::Test* same = there[index++];
    const bool fails_there = same != nullptr && same->outcome == Outcome::kFailed;
    if (test.outcome == Outcome::kFailed && !fails_there) failures.push_back(&test);
  }
  return failures;
}

void SuiteRun::MarkFlaky(const SuiteRun& failed) {
  is_flaky = true;
  const auto earlier = results::Counterparts(report, failed.report);
  for (std::size_t index = 0; const results::Test& test : report.tests()) {
    const results::Test* before = earlier[index++];
    if (test.outcome == Outcome::kPassed && before != nullptr &&
        before->outcome == Outcome::kFailed)
      flaky_tests.push_back(report.NameOf(test));
  }
}

void SuiteRun::KeepSteadyFailures(const SuiteRun& earlier) {
  const auto before = results::Counterparts(report, earlier.report);
  for (std::size_t index = 0; index < before.size(); ++index) {
    if (before[index] != nullptr && before[index]->outcome == Outcome::kPassed)
      report.SetOutcome(index, Outcome::kPassed);
  }
}

bool SuiteRun::Absorb(const SuiteRun& further) {
  const auto own = results::Counterparts(further.report, report);
  results::Report reached;
  bool has_new_failure = false;
  for (std::size_t index = 0; const results::Test& test : further.report.tests()) {
    const results::Test* same = own[index++];
    if (same == nullptr) {
      // A runner may show an expected failure as skipped, under a name of its own.
      if (test.outcome != Outcome::kSkipped) reached.Copy(further.report, test);
    } else if (test.outcome == Outcome::kFailed && same->outcome != Outcome::kFailed) {
      report.SetOutcome(same - report.tests().data(), Outcome::kFailed);
      has_new_failure = true;
    }
  }
  const bool has_news = has_new_failure || !reached.empty();
  report.Append(std::move(reached));
  return has_news;
}

}  // namespace bottega::proof
