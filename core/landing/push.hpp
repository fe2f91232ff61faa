// The one way in which work reaches a remote.
#pragma once

#include "core/node/run.hpp"

namespace bottega {

struct Outgoing {
  std::string remote;
  std::string branch;
  std::string commit;
  /// Where the branch was last seen; empty if it is new. If it is anywhere else now, it stays so.
  std::string lease;
};

/// False when someone else has pushed to the branch. `worktree` is where the user's hooks run.
bool PushWork(const Run& run, const git::Git& worktree, const Outgoing& outgoing);

}  // namespace bottega
