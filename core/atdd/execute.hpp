// Stage 3: runs the scenarios until each is merged, is escalated or waits for a person.
#pragma once

#include "core/atdd/story.hpp"

namespace bottega::atdd {

struct ExecuteOptions {
  Mode mode = Mode::kSequential;
  bool auto_merge = true;
  Strings merge_anyway;  ///< Scenarios whose merge a person has asked for.
  /// "red", "green" or "auto-merge": unmerged scenarios that reached this phase do it again.
  std::string redo_phase;
  bool only_reconciles = false;  ///< Starts no agent and merges nothing.
};

/// Refuses settings that have changed since the scenarios began, unless the person accepts them.
void RequireSettingsAgreed(Story& story);

/// Runs the scenarios. This freezes the current settings, so call RequireSettingsAgreed first.
void Execute(Story& story, const Spec& spec, const ExecuteOptions& options);

}  // namespace bottega::atdd
