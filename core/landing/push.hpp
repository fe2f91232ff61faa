// The one way in which work reaches a remote.
#pragma once

#include "core/node/session.hpp"

namespace bottega {

struct Outgoing {
  std::string remote;
  std::string branch;
  std::string commit;
  /// The branch's expected tip, or empty for a new branch. Any other tip makes the push fail.
  std::string lease;
};

/// False when someone else has pushed to the branch. `worktree` is where the user's hooks run.
bool PushWork(const Session& session, const git::Git& worktree, const Outgoing& outgoing);

}  // namespace bottega
