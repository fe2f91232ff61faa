// `approve`, and holding a task to what was approved.
#pragma once

#include "core/config/frozen.hpp"
#include "core/task/task.hpp"

namespace bottega::task {

struct Binding {
  std::string role;
  std::string profile;
  std::string harness;
  std::string model;
  std::string effort;
};

struct ApprovalReport {
  std::vector<Binding> bindings;
  int rounds = 0;
  std::string plan_sha256;
  Strings items;
  int new_ids = 0;
};

/// Numbers the to-do items, and freezes the plan, the roles, the cap and bottega.json.
ApprovalReport Approve(Task& task, std::optional<int> rounds);

/// Before a command goes on: takes changed settings with the person's consent, or after a floor
/// that could not run, and otherwise refuses.
void SettleSettings(Task& task, const SettingsConsent& consent);

bool IsPlanIntact(const State& state, const Document& document);
/// From the approved plan to the present one.
std::string PlanDiff(const Folder& folder, const Document& document);
/// Refuses a changed plan, showing the change.
void RequirePlanIntact(Task& task);

}  // namespace bottega::task
