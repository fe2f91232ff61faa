// What `doctor` says about the limits on agents and tests.
#pragma once

#include "core/config/settings.hpp"
#include "core/dispatch/agents.hpp"
#include "core/setup/doctor.hpp"

namespace bottega {

/// Whether this machine can limit where a job writes. `program` is this bottega.
Diagnosis ExamineProtection(const fs::path& program);

/// For the launcher "none".
std::optional<Diagnosis> WarningOfOptOut(const Agent& agent);
std::optional<Diagnosis> WarningOfOptOut(const Settings& settings);

std::optional<Diagnosis> WarningOfBudget(const Agent& agent);

}  // namespace bottega
