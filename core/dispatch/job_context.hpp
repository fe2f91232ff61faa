#pragma once

#include "core/dispatch/protection.hpp"
#include "core/dispatch/workspace.hpp"
#include "core/host/context.hpp"
#include "core/system/lock.hpp"
#include "core/system/masker.hpp"

namespace bottega {

/// What every agent and command of one node runs with.
struct JobContext {
  Context& context;
  const git::Repository& repository;
  const NodeLock& lock;
  const Masker& masker;
  Protection& protection;
  git::Tip base;       ///< What the work is compared with.
  std::string folder;  ///< The folder whose settings apply.
};

/// Takes the forge tokens out of `environment` and makes `git push` fail in it. For agents, and
/// for the tests, which run code that agents wrote.
void Confine(const JobContext& job, const git::Git& worktree, Environment& environment);

}  // namespace bottega
