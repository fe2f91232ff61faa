// The verbs: `run`, `approve`, `regenerate` and `retry`.
#pragma once

#include "core/atdd/execute.hpp"
#include "core/atdd/sync.hpp"
#include "core/node/acceptance.hpp"

namespace bottega::atdd {

inline constexpr std::size_t kMaxStoryBytes = 4 * kMebibyte;

/// The stages, in order. kStart is the default; --from-stage cannot name it.
BOOST_DEFINE_ENUM_CLASS(FromStage, kStart, kSpec, kSync, kRed, kGreen, kAutoMerge, kFinalPr)

struct RunOptions {
  std::string story;  ///< The story's text.
  std::string issue;  ///< The issue that holds the text instead. Both are empty when resuming.
  FromStage from = FromStage::kStart;
  bool force = false;
  bool dry_run = false;
  ExecuteOptions execute;
};

enum class Ending {
  kQuestions,
  kCheckpoint,
  kPlanned,      ///< The end of a dry run.
  kAwaitsMerge,  ///< A person has to merge a scenario.
  kStopped,
  kPresented,  ///< The final pull request is open, or merged.
};

struct Outcome {
  Ending ending = Ending::kStopped;
  engine::Stop stop;
  Spec spec;
  IssuePlan plan;
};

/// Runs the story as far as it can go without a person.
Outcome GoOn(Story& story, const RunOptions& options);

/// Records the current spec as approved, and returns it.
Spec Approve(Story& story);
void Regenerate(Story& story, const std::string& reason);
void Retry(Story& story, const std::string& scenario, const std::string& note,
           const AcceptanceAsked& accept);
/// Retries `scenario` if it is escalated, or every escalated scenario if `scenario` is empty.
/// Returns their slugs. If there are none, the note is left for the next agents.
Strings Resume(Story& story, const std::string& scenario, const std::string& note,
               const AcceptanceAsked& accept);

}  // namespace bottega::atdd
