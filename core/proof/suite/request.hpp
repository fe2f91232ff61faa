#pragma once

#include <functional>

#include "core/results/report.hpp"
#include "core/system/lock.hpp"

namespace bottega::proof {

enum class Extent { kWholeSuite, kSomeFiles };

/// What a run may take over from earlier runs in its test checkout.
enum class Reuse {
  kNone,      ///< Only the caches that the user listed: a clean run.
  kOfOrigin,  ///< Also build folders and what setup made, if that was for `origin`.
  kAny,       ///< The same, whichever tree they were made for.
};

/// Probes or a mutant. They are written over the tree's files, in a checkout that only such runs
/// use, so that they reach no commit and no cache of an ordinary run.
struct Instrumentation {
  /// Stands for the tree and these edits in the key of the run's cached result.
  std::string identity;
  /// The new text of each file, given the folder in which probes record.
  std::function<std::map<std::string, std::string>(const fs::path& folder)> texts;
};

/// Asks the runner to run only some tests, and to stop at the first failure. A runner may ignore
/// either wish.
struct Selection {
  Strings files;          ///< From the top. None means all.
  results::Report tests;  ///< The tests in those files, for a runner that selects by name.
};

/// One run of one command on one tree.
struct SuiteRequest {
  std::string tree;
  std::string line;
  std::string name;              ///< Of its log.
  std::string purpose;           ///< As in "testing the base".
  std::optional<Strings> files;  ///< From the top, for a command that runs only some tests.
  bool wants_results = true;
  bool asks = true;                  ///< The runner, for results. If not, its usual output is read.
  double timeout_seconds = 0;        ///< 0 for the usual.
  std::optional<std::string> setup;  ///< In the place of setup_cmd.
  Reuse reuse = Reuse::kNone;
  std::string origin;
  bool is_bound_to_origin = false;  ///< A result that rests on another setup cannot answer for it.
  Sharing sharing = Sharing::kShared;
  /// Failures that the runner is asked to expect, so that they do not fail the command.
  std::optional<results::Report> expected;
  std::optional<Instrumentation> instrumentation;
  std::optional<Selection> selection;
  bool limits_memory = false;  ///< For code that may allocate without end.

  /// The code that is tested: the tree, or what its instrumentation makes of it.
  const std::string& subject() const { return instrumentation ? instrumentation->identity : tree; }
  Extent extent() const { return files ? Extent::kSomeFiles : Extent::kWholeSuite; }
};

}  // namespace bottega::proof
