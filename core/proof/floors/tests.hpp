// The checks that the test suite passes.
#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

inline constexpr const char* kFreshCheckoutAdvice =
    "the suite runs in a fresh checkout, so what it needs must be committed, made by "
    "\"setup_cmd\" or listed in .worktreeinclude; to try it: bottega doctor --tests";

Proof CheckTests(const FloorInput& input);

/// quick_test_cmd, with the files that the work adds or changes.
Proof CheckQuickTests(const FloorInput& input);
Proof CheckQuickTestsOn(const FloorInput& input, const Strings& files);

/// The suite on the base alone. It escalates if that cannot start, and refuses if it is red.
Proof CheckBase(const FloorInput& input);
/// CheckBase, ignoring what an earlier command found.
Proof CheckBaseAnew(const FloorInput& input);

/// A stop if no test passes on the base and some do not load, unless the request names those.
std::optional<engine::Stop> StopBeforeWork(const FloorInput& input);

/// Whether the request asks for a script that the test command names, and the base lacks.
bool IsToWriteTestScript(const FloorInput& input, std::string_view request);

}  // namespace bottega::proof
