#include "core/landing/landed.hpp"

#include "core/git/commits.hpp"
#include "core/git/trees.hpp"

namespace bottega {

bool HoldsWorkOf(const git::Git& git, const std::string& tip, const std::string& commit) {
  return git.IsAncestor(commit, tip) || git::MergedTree(git, tip, commit) == git.TreeOf(tip);
}

bool HoldsChangeOf(const git::Git& git, const std::string& tip, const std::string& base,
                   const std::string& commit) {
  if (!git.FindCommit(base) || !git.FindCommit(commit)) return false;
  const auto holds_it = [&](const std::string& later) {
    const std::string tree = git.TreeOf(later);
    const std::string on_base = git::SnapshotCommit(git, tree, {base}, "The rewritten branch");
    return git::MergedTree(git, on_base, commit) == tree;
  };
  // Later work may have changed the same lines, so the tip alone does not tell.
  constexpr const char* kMostCommits = "--max-count=200";
  const std::string since = git.Run({"rev-list", "--first-parent", kMostCommits, tip, "^" + base});
  return std::ranges::any_of(Split(since, '\n'), holds_it);
}

bool HoldsMergeOf(const git::Git& git, const std::string& tip, const sdk::Pull& pull) {
  if (pull.state != sdk::PullState::kMerged) return false;
  const auto landing = git.FindCommit(pull.merge_commit);
  if (landing && git.IsAncestor(*landing, tip)) return true;
  const auto head = git.FindCommit(pull.head_commit);
  return head && HoldsWorkOf(git, tip, *head);
}

}  // namespace bottega
