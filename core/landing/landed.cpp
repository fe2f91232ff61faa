#include "core/landing/landed.hpp"

#include "core/git/commits.hpp"

namespace bottega {

bool HoldsWorkOf(const git::Git& git, const std::string& tip, const std::string& commit) {
  return git.IsAncestor(commit, tip) || git::MergedTree(git, tip, commit) == git.TreeOf(tip);
}

bool HoldsMergeOf(const git::Git& git, const std::string& tip, const sdk::Pull& pull) {
  if (pull.state != sdk::PullState::kMerged) return false;
  const auto landing = git.FindCommit(pull.merge_commit);
  if (landing && git.IsAncestor(*landing, tip)) return true;
  const auto head = git.FindCommit(pull.head_commit);
  return head && HoldsWorkOf(git, tip, *head);
}

}  // namespace bottega
