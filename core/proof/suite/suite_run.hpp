// How one run of a command went. Nothing here does I/O.
#pragma once

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>

#include "core/results/report.hpp"

namespace bottega::proof {

/// Whether known failures are the only reason why a command failed. kCertain: it exits with 0 when
/// the runner expects them. kRefuted: it does so only on the base.
BOOST_DEFINE_ENUM_CLASS(Excuse, kUnproved, kCertain, kRefuted)

/// A run without its results by test.
struct RunRecord {
  static constexpr int kVersion = 1;
  std::string line;
  std::string setup;  ///< The command that prepared its checkout.
  std::string log;
  int exit_code = 0;
  std::optional<double> timed_out_after;
  std::string obstacle;  ///< Why its checkout could not be prepared.
  std::string damage;    ///< What is wrong with its report.
  bool found_no_tests = false;
  bool has_test_files = false;  ///< Known only if it found no tests.
  bool setup_left_process = false;
  Strings lacked_files;       ///< Ignored files of the user's checkout that its errors name.
  std::string refused_write;  ///< What to tell the user, if it failed after a write was refused.
  Strings rewritten_files;    ///< Tracked files that it changed.
  Strings built;
  Strings ignored;                      ///< The build folders that it filled, and that git ignores.
  std::vector<std::size_t> probes_run;  ///< Their numbers, in order.

  bool is_flaky = false;    ///< It failed on the same tree before, alone.
  Strings flaky_tests;      ///< Those that did, if it named them.
  bool is_unasked = false;  ///< For its results, since the base passes only then.
  bool had_company = false;
  bool is_clean = false;   ///< It ran as it would in a fresh clone.
  bool had_reuse = false;  ///< Of what setup or a build had made for an earlier run.
  std::string origin;      ///< The tree for which its checkout was set up.
  bool is_final = false;   ///< It needs no second try, and its excuse was tried.
  Excuse excuse = Excuse::kUnproved;

  std::string tree;
  std::string made_by;   ///< A command of bottega's.
  std::string made_for;  ///< A piece of work.
  std::int64_t ended_at = 0;
  /// By the system's clock, to put runs in order. They leave setup out.
  std::int64_t began_ms = 0;
  std::int64_t ended_ms = 0;
  double seconds_to_prepare = 0;
};
BOOST_DESCRIBE_STRUCT(RunRecord, (),
                      (line, setup, log, exit_code, timed_out_after, obstacle, damage,
                       found_no_tests, has_test_files, setup_left_process, lacked_files,
                       refused_write, rewritten_files, built, ignored, probes_run, is_flaky,
                       flaky_tests, is_unasked, had_company, is_clean, had_reuse, origin, is_final,
                       excuse, tree, made_by, made_for, ended_at, began_ms, ended_ms,
                       seconds_to_prepare))

struct SuiteRun : RunRecord {
  results::Report report;

  bool cannot_start() const;
  bool exited_well() const { return exit_code == 0 && !timed_out_after && obstacle.empty(); }
  /// Nothing at all has failed.
  bool is_green() const;
  bool has(results::Outcome outcome) const { return report.Count(outcome) > 0; }
  bool ran_probe(std::size_t number) const {
    return std::ranges::binary_search(probes_run, number);
  }
  /// No test passed, and some test file did not load.
  bool loads_nothing() const;
  /// The run reused what setup or a build had made for another tree than `tree`.
  bool is_stale_for(const std::string& tree) const { return had_reuse && origin != tree; }
  double seconds() const;
  Strings NamesOf(results::Outcome outcome) const;
  results::Report Failures() const;
  /// The tests that fail in this run, and do not fail in `other`.
  std::vector<const results::Test*> FailuresBeyond(const SuiteRun& other) const;

  /// Notes that the same tree failed before, in `failed`.
  void MarkFlaky(const SuiteRun& failed);
  /// Counts a test as failed only if it did not pass in `earlier`.
  void KeepSteadyFailures(const SuiteRun& earlier);
  /// Takes the tests that only `further` reached, and its failures. Says whether there were any.
  bool Absorb(const SuiteRun& further);
};

}  // namespace bottega::proof
