// Tries mutants one after another, within a budget of time.
#pragma once

#include "core/proof/coverage/mutant_list.hpp"
#include "core/proof/coverage/probed_suite.hpp"

namespace bottega::proof {

class MutantRuns {
 public:
  MutantRuns(const FloorInput& input, Suite& suite, ProbedSuite& probed, const WorkFiles& files);

  /// Nothing if the budget does not allow for an answer.
  std::optional<Fate> Try(const Mutant& mutant);

 private:
  /// Some tests, and how they go without a mutant.
  struct Control {
    SuiteRequest request;
    const SuiteRun* run = nullptr;
    int exit_code = 0;
  };

  Control AllTests() const;
  /// Nothing if the run is not cached, and would go over the budget. `is_due` overrules the budget.
  std::optional<Fate> TryWith(const Control& control, const Mutant& mutant, bool is_due);
  std::optional<Fate> TryWithAllTests(const Mutant& mutant, bool is_due);
  bool MayStand(const SuiteRun& kept, Fate fate, const Mutant& mutant) const;
  SuiteRun RunAnew(SuiteRequest request);

  const FloorInput& input_;
  Suite& suite_;
  ProbedSuite& probed_;
  std::string tests_;  ///< A hash of the tests, and of their configuration.
  double budget_seconds_;
  double spent_seconds_ = 0;
  /// Whether setup builds the code, so that each mutant needs its own. Unknown until one has run.
  std::optional<bool> needs_setup_;
};

}  // namespace bottega::proof
