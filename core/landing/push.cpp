#include "core/landing/push.hpp"

#include "core/git/remote.hpp"

namespace bottega {

bool PushWork(const Run& /*run*/, const git::Git& worktree, const Outgoing& outgoing) {
  return git::Push(worktree, outgoing.remote, outgoing.commit, outgoing.branch, outgoing.lease);
}

}  // namespace bottega
