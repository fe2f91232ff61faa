// Carries path rules in a mount namespace, and changes nothing else for the processes in it.
#pragma once

#include "core/process/path_rules.hpp"

namespace bottega {

/// Moves this process, which must have one thread, into a mount namespace that has `rules`, which
/// are outermost first. Throws where the kernel does not allow it; the process is then of no
/// further use.
void EnterMounts(const PathRules& rules);

}  // namespace bottega
