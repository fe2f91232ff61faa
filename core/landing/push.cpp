#include "core/landing/push.hpp"

#include "core/git/remote.hpp"
#include "core/proof/leaks.hpp"

namespace bottega {

bool PushWork(const Session& session, const git::Git& worktree, const Outgoing& outgoing) {
  proof::RequireNoLeak(worktree, session.masker(), outgoing.commit);
  return git::Push(worktree, outgoing.remote, outgoing.commit, outgoing.branch, outgoing.lease);
}

}  // namespace bottega
