#pragma once

#include "core/proof/proof.hpp"
#include "core/proof/suite/request.hpp"
#include "core/proof/suite/suite_run.hpp"

namespace bottega::proof {

/// Waits for a turn, prepares a test checkout, and runs the command there once.
SuiteRun Execute(const Trial& trial, const SuiteRequest& request);

/// For a run whose failure would count in the work's favour: alone, unless company is harmless.
Sharing SharingForFailure(const Trial& trial);

}  // namespace bottega::proof
