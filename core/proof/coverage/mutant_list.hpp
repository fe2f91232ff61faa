// Which mutants a change gets, and what a run says of one. Nothing here does I/O.
#pragma once

#include "core/proof/coverage/changed_code.hpp"
#include "core/proof/suite/suite_run.hpp"

namespace bottega::proof {

/// A mutant points into the ChangedCode that it was made from, and must not outlive that.
struct Mutant {
  const CodeFile* file = nullptr;
  ChangedStatement statement;  ///< For a replaced body, the function's first statement.
  const source::Function* emptied = nullptr;  ///< Null unless it replaces a function's body.
  std::size_t line = 0;
  std::string change;  ///< For people: "`a > b` becomes `a <= b`".
  /// A key for cached results, which stays the same while the function around the mutant does.
  std::string identity;
  std::function<std::string(const fs::path& folder)> text;
};

using HasRun = std::function<bool(const ChangedStatement&)>;

/// First those that replace the body of a new function, and then one for each other line that ran,
/// or all that there are if `is_thorough`. Each file gets its turn before any gets a second one.
std::vector<Mutant> MutantsOf(const ChangedCode& code, const HasRun& has_run, bool is_thorough);

enum class Fate { kKilled, kSurvived, kNoAnswer };

/// `control` ran the same tests without the mutant, and `exit_code` is what it ended with.
Fate FateIn(const SuiteRun& run, const SuiteRun& control, int exit_code);

}  // namespace bottega::proof
