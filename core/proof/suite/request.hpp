#pragma once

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

  Extent extent() const { return files ? Extent::kSomeFiles : Extent::kWholeSuite; }
};

}  // namespace bottega::proof
