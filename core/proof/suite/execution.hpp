#pragma once

#include "core/proof/proof.hpp"
#include "core/proof/suite/request.hpp"
#include "core/proof/suite/suite_run.hpp"

namespace bottega::proof {

/// Waits for a TestSlot, prepares a test checkout, and runs the command there once.
SuiteRun Execute(const FloorInput& input, const SuiteRequest& request);

/// A run whose failure would favour the work runs alone, unless parallel runs are known to be safe.
Sharing SharingForFailure(const FloorInput& input);

}  // namespace bottega::proof
