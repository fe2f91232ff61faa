// `approve`, and holding a task to what was approved.
#pragma once

#include "core/node/preflight.hpp"
#include "core/task/task.hpp"

namespace bottega::task {

struct ApprovalReport {
  std::vector<std::pair<RoleUse, Profile>> bindings;
  int rounds = 0;
  std::string plan_sha256;
  Strings items;
  int new_ids = 0;
};

/// Numbers the to-do items, and freezes the plan, the roles, the round limit and bottega.json.
ApprovalReport Approve(Task& task, std::optional<int> rounds);

/// Adopts changed settings if the person consents, or if a check could not run under the old ones.
/// Otherwise refuses the change.
void SettleSettings(Task& task);

bool IsPlanIntact(const State& state, const Document& document);
/// The diff from the approved plan to the present one.
std::string PlanDiff(const Folder& folder, const Document& document);
/// Refuses a changed plan, showing the change.
void RequirePlanIntact(Task& task);

}  // namespace bottega::task
