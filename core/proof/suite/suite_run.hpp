// How one run of a command went, and what that says beside the base's run. Nothing here does I/O.
#pragma once

#include "core/engine/history.hpp"
#include "core/results/report.hpp"

namespace bottega::proof {

/// All but its results by test.
struct RunRecord {
  static constexpr int kVersion = 1;
  std::string line;
  std::string log;
  int exit_code = 0;
  std::optional<double> timed_out_after;
  bool failed_in_setup = false;
  std::string damage;       ///< What is wrong with its report.
  bool is_flaky = false;    ///< It failed on the same tree before, alone.
  Strings flaky_tests;      ///< Those that did, if it named them.
  bool is_unasked = false;  ///< For its results, since the base passes only then.
  bool had_company = false;
  Strings built;
  std::string made_by;      ///< A command of bottega's.
  std::string environment;  ///< A hash of the variables that it had.
  std::int64_t ended_at = 0;
  std::int64_t seconds = 0;
};
BOOST_DESCRIBE_STRUCT(RunRecord, (),
                      (line, log, exit_code, timed_out_after, failed_in_setup, damage, is_flaky,
                       flaky_tests, is_unasked, had_company, built, made_by, environment, ended_at,
                       seconds))

struct SuiteRun : RunRecord {
  results::Report report;

  bool cannot_start() const;
  bool exited_well() const { return exit_code == 0 && !timed_out_after && !failed_in_setup; }
  /// Nothing at all has failed.
  bool is_green() const;
  Strings NamesOf(results::Outcome outcome) const;
};

struct Verdict {
  engine::Answer answer = engine::Answer::kPass;
  std::string what;  ///< It goes on from the command: "failed (exit 1)".
  Strings known_failures;
  bool fails_on_base = false;  ///< Too, and no result by test tells the two apart.

  bool passes() const { return answer == engine::Answer::kPass; }
};

enum class Extent { kWholeSuite, kSomeFiles };

/// A test that fails on the base too refuses nothing, unless `request` names it.
Verdict Judge(const SuiteRun& run, const SuiteRun& base, std::string_view request,
              Extent extent = Extent::kWholeSuite);
/// For a command that has no run on the base to be compared with.
Verdict JudgeAlone(const SuiteRun& run, bool starts_on_base);

engine::Proof ProofOf(const SuiteRun& run, const Verdict& verdict);

/// Whether the request has the test's name or its file.
bool IsNamedIn(std::string_view request, const results::Report& report, const results::Test& test);

}  // namespace bottega::proof
