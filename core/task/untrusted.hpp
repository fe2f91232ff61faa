// A review of a pull request by someone who is no collaborator, without --trust. Its code runs only
// in the sandbox launcher, and no git hook runs, since a hook may run a file of the worktree.
#pragma once

#include "core/task/task.hpp"

namespace bottega::task {

/// For the rest of the command, no git hook runs and no job writes in the user's caches.
void Distrust(Session& session);

/// For an untrusted review, moves the tests, the checks and setup_cmd into the sandbox.
Settings SandboxedIfUntrusted(Settings settings, const Orders& orders);

/// The roles' profiles and fallback profiles that run outside the sandbox.
Strings ProfilesOutsideSandbox(const Config& config, const Bindings& roles);

/// Refuses an untrusted review if the configuration or the command no longer confines it.
void RequireSandboxIfUntrusted(Task& task);

}  // namespace bottega::task
