// Where the probes go: before each changed statement, and at a few places that any test run passes.
// Probes of the second kind are controls: if none records, the tests cannot record at all.
#pragma once

#include <list>

#include "core/proof/coverage/changed_code.hpp"
#include "core/proof/suite/request.hpp"
#include "core/proof/suite/suite_run.hpp"

namespace bottega::proof {

class ProbePlan {
 public:
  /// `code` must outlive the plan.
  ProbePlan(const FloorInput& input, const WorkFiles& files, const ChangedCode& code);
  ProbePlan(const ProbePlan&) = delete;
  ProbePlan& operator=(const ProbePlan&) = delete;

  /// The result must not outlive the plan.
  Instrumentation ToInstrumentation() const;

  bool RecordedIn(const SuiteRun& run, const CodeFile& file) const;
  /// Whether a probe recorded in any file of the same family of languages.
  bool RecordedInFamilyOf(const SuiteRun& run, const CodeFile& file) const;

 private:
  struct ProbedFile {
    const source::SourceFile* file;
    std::vector<source::Probe> probes;

    bool RecordedIn(const SuiteRun& run) const;
  };

  void AddControls(ProbedFile& probed);
  void AddOtherFiles(const FloorInput& input, const Strings& paths);

  std::string identity_;
  std::size_t next_probe_;
  std::list<source::SourceFile> others_;
  std::vector<ProbedFile> probed_;
};

}  // namespace bottega::proof
