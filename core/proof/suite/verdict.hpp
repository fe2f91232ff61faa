// What a run says when it is compared with the base's run. Nothing here does I/O.
#pragma once

#include "core/engine/history.hpp"
#include "core/proof/suite/request.hpp"
#include "core/proof/suite/suite_run.hpp"

namespace bottega::proof {

struct Verdict {
  engine::Answer answer = engine::Answer::kPass;
  std::string what;  ///< It goes on from the command: "failed (exit 1)".
  Strings known_failures;
  bool fails_on_base = false;  ///< Too, and no result by test tells the two apart.
  /// The command failed, and nothing shows a cause but known failures or a lack of tests.
  bool needs_excuse = false;

  bool passes() const { return answer == engine::Answer::kPass; }
};

/// A test that fails on the base too refuses nothing, unless `request` names it.
Verdict Judge(const SuiteRun& run, const SuiteRun& base, std::string_view request,
              Extent extent = Extent::kWholeSuite);
/// For a command that has no run on the base to be compared with.
Verdict JudgeAlone(const SuiteRun& run, bool starts_on_base);

/// Why the known failures of a run that passes need someone's acceptance. Empty if they do not.
Strings DoubtsAbout(const SuiteRun& run, const Verdict& verdict);

engine::Proof ProofOf(const SuiteRun& run, const Verdict& verdict);

/// Whether the request has the test's name or its file.
bool IsNamedIn(std::string_view request, const results::Report& report, const results::Test& test);

}  // namespace bottega::proof
