// `approve`, and holding a task to what was approved.
#pragma once

#include "core/config/frozen.hpp"
#include "core/task/session.hpp"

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
ApprovalReport Approve(Session& session, std::optional<int> rounds);

/// How the settings that prove work differ from those that were approved. Empty if they do not.
std::string ChangedSettings(Session& session);

/// Before a command goes on: takes changed settings with the person's consent, or after a floor
/// that could not run, and otherwise refuses.
void SettleSettings(Session& session, const SettingsConsent& consent);

bool IsPlanIntact(const State& state, const Document& document);
/// From the approved plan to the present one.
std::string PlanDiff(const Store& store, const Document& document);
/// Refuses a changed plan, showing the change.
void RequirePlanIntact(Session& session);

}  // namespace bottega::task
