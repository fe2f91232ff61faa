// What each role is told and may do.
#pragma once

#include "core/node/preflight.hpp"
#include "core/task/task.hpp"

namespace bottega::task {

Briefing BriefingFor(Task& task, const std::string& role, const std::string& remark);

/// The configuration's, with a task's `own` on top.
Bindings BindingsWith(const Config& config, const Bindings& own);
/// In the order in which they work.
std::vector<RoleUse> UsesOf(const Bindings& roles);

/// Without those that the orders leave out.
Bindings RolesAtWork(Bindings roles, const Orders& orders);

}  // namespace bottega::task
