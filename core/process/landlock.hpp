// Carries path rules where the system forbids namespaces. Landlock needs no privilege.
#pragma once

#include "core/process/path_rules.hpp"

namespace bottega {

/// Whether the kernel has a Landlock under which builds work. Its first version, before Linux 5.19,
/// refuses every rename between two folders.
bool HasLandlock();

/// What to allow, since Landlock's rules can only allow. A writable folder that holds a protected
/// path gives way to its other entries, so nothing new can be made directly in it.
std::vector<fs::path> PathsToAllow(const PathRules& rules);

/// Restricts this process, which must have one thread, and its descendants. Throws if the kernel
/// cannot.
void EnterLandlock(const PathRules& rules);

}  // namespace bottega
