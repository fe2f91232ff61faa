// Stage 3: every scenario, until each is merged, is escalated or waits for a person.
#pragma once

#include "core/atdd/story.hpp"

namespace bottega::atdd {

struct ExecuteOptions {
  Mode mode = Mode::kSequential;
  bool auto_merge = true;
  Strings merge_anyway;  ///< Scenarios whose merge a person has asked for.
  /// "red", "green" or "auto-merge": unmerged scenarios that got so far do that phase afresh.
  std::string redo_phase;
  bool only_reconciles = false;  ///< Starts no agent and merges nothing.
};

/// Refuses settings that have changed since the scenarios began, unless the person takes them.
void RequireSettingsAgreed(Story& story);

/// Freezes the present settings, so RequireSettingsAgreed comes first.
void Execute(Story& story, const Spec& spec, const ExecuteOptions& options);

}  // namespace bottega::atdd
