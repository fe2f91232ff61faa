// The verbs: `run`, `approve`, `regenerate` and `retry`.
#pragma once

#include "core/atdd/execute.hpp"
#include "core/atdd/sync.hpp"
#include "core/node/acceptance.hpp"

namespace bottega::atdd {

inline constexpr std::size_t kMaxStoryBytes = 4 * kMebibyte;

/// In their order. kStart is the default, and not one that --from-stage names.
BOOST_DEFINE_ENUM_CLASS(FromStage, kStart, kSpec, kSync, kRed, kGreen, kAutoMerge, kFinalPr)

struct RunOptions {
  std::string story;  ///< Its text, or else
  std::string issue;  ///< the issue that has it. Both are empty when resuming.
  FromStage from = FromStage::kStart;
  bool force = false;
  bool dry_run = false;
  ExecuteOptions execute;
};

enum class Ending {
  kQuestions,
  kCheckpoint,
  kPlanned,      ///< A dry run's.
  kAwaitsMerge,  ///< Of a scenario, by a person.
  kStopped,
  kPresented,  ///< The final pull request is open, or merged.
};

struct Outcome {
  Ending ending = Ending::kStopped;
  engine::Stop stop;
  Spec spec;
  IssuePlan plan;
};

/// Goes as far as it can without a person.
Outcome GoOn(Story& story, const RunOptions& options);

/// Gives what was approved.
Spec Approve(Story& story);
void Regenerate(Story& story, const std::string& reason);
void Retry(Story& story, const std::string& scenario, const std::string& note,
           const AcceptanceAsked& accept);

}  // namespace bottega::atdd
