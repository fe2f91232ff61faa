// The floors that hold that the suite passes.
#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

/// The name of a finding.
inline constexpr const char* kKnownFailures = "known-failures";
inline constexpr const char* kFreshCheckoutAdvice =
    "the suite runs in a fresh checkout, so what it needs must be committed, made by "
    "\"setup_cmd\" or listed in .worktreeinclude; to try it: bottega doctor --tests";

Proof CheckTests(const Trial& trial);

/// quick_test_cmd, with the files that the work adds or changes.
Proof CheckQuickTests(const Trial& trial);
Proof CheckQuickTestsOn(const Trial& trial, const Strings& files);

/// The suite on the base alone. It escalates if that cannot start, and refuses if it is red.
Proof CheckBase(const Trial& trial);
/// The same, whatever an earlier command found.
Proof CheckBaseAnew(const Trial& trial);

/// For a base on which no test passes and some do not load, unless the request names those.
std::optional<engine::Stop> StopBeforeWork(const Trial& trial);

/// Whether the request asks for a script that the test command names, and the base lacks.
bool IsToWriteTestScript(const Trial& trial, std::string_view request);

}  // namespace bottega::proof
