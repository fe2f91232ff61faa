// What makes a plan: reading the planner's answer, and what approval asks of the document.
#pragma once

#include <map>
#include <string>

#include "core/task/document.hpp"

namespace bottega::task {

/// Exactly one of these is filled.
struct PlannerAnswer {
  std::map<Part, std::string> plan;
  std::string questions;
  std::string no_change;  ///< Why nothing needs changing.
  Strings missing;        ///< The titles that it would need to be a plan.
};

PlannerAnswer ReadPlannerAnswer(std::string_view message);

/// A plan replaces the plan sections and ends the questions. New questions go below earlier ones,
/// so that no answer is lost.
void ApplyPlannerAnswer(const PlannerAnswer& answer, Document& document);

/// Why the document cannot be approved; empty when it can.
Strings ProblemsWithPlan(const Document& document, bool needs_open_item);

/// For a task with no planner: its request is its plan.
void WritePlanFromRequest(Document& document);

}  // namespace bottega::task
