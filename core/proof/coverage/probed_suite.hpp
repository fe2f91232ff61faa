// Runs the suite with probes in the changed code, in whichever way gives the usual results.
#pragma once

#include "core/proof/coverage/probe_plan.hpp"
#include "core/proof/suite/suite.hpp"

namespace bottega::proof {

/// A run with probes in which the tests went as they do without them, and how to repeat it.
struct ProbedRun {
  SuiteRequest request;
  SuiteRun run;
};

class ProbedSuite {
 public:
  /// The suite must pass on the work, and `code` must have a file. All four must outlive this.
  ProbedSuite(const FloorInput& input, Suite& suite, const WorkFiles& files,
              const ChangedCode& code);

  /// The changed test files alone. Nothing where that would save no time.
  const std::optional<ProbedRun>& of_changed_tests() const { return of_changed_tests_; }
  /// Nothing if the changed tests ran every probe, or the probes changed the results.
  const std::optional<ProbedRun>& of_all_tests() const { return of_all_tests_; }

  /// Runs the whole suite with the probes if that is not done yet. False if they change its
  /// results.
  bool AllTestsTolerateProbes();

  bool Ran(const ChangedStatement& statement) const;
  /// Empty if a probe that did not record in the file shows that its statement did not run.
  std::string WhyNotMeasured(const CodeFile& file) const;
  /// Of the last run that was made.
  const std::string& log() const { return log_; }

  /// For the whole suite, with the command line that tolerates probes.
  SuiteRequest RequestForAllTests() const;

 private:
  void RunChangedTests(const WorkFiles& files);
  /// Tries the command's stages one by one if the command as a whole gives other results.
  std::optional<ProbedRun> Try(SuiteRequest request);
  SuiteRun Run(const SuiteRequest& request);
  bool MissesAny(bool counts_exempt) const;

  const FloorInput& input_;
  Suite& suite_;
  const ChangedCode& code_;
  ProbePlan plan_;
  /// The command with every stage run, once the user's own has rejected the probes.
  std::optional<std::string> staged_line_;
  std::optional<ProbedRun> of_changed_tests_;
  std::optional<ProbedRun> of_all_tests_;
  bool has_tried_all_tests_ = false;
  bool was_stale_ = false;  ///< The last run reused what was set up or built for other code.
  std::string log_;
};

/// Whether the tests in `probed` went as they did in `plain`, which is a run of the whole suite.
bool HasSameResults(const SuiteRun& probed, const SuiteRun& plain, Extent extent);

}  // namespace bottega::proof
