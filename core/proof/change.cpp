#include "core/proof/change.hpp"

#include <fmt/core.h>

#include "core/git/base.hpp"
#include "core/git/remote.hpp"

namespace bottega::proof {

Proof CheckChange(const Trial& trial) {
  const git::Git& git = trial.workspace.git();
  auto [branch, base] = trial.site.base;
  if (trial.workspace.Current().head != base) {
    // What an agent fetched went with its view.
    if (trial.workspace.has_fetched())
      git::FetchBranch(trial.site.repository, git::BaseRemote(git), branch);
    const std::string newer = git::NewestBaseIn(git, "HEAD", branch, base);
    // Work that a person has merged meanwhile is still work.
    if (trial.delivered.empty() || !git.IsAncestor(trial.delivered, newer)) base = newer;
  }
  const Strings changed = trial.workspace.ChangedSince(base);
  if (changed.empty()) return Refusal("no-change", "nothing differs from the base");
  return Passed(fmt::format("{} file(s) differ from the base", changed.size()));
}

Proof CheckConflicts(const Trial& trial) {
  if (!trial.unseen_conflicts.empty())
    return Refusal("conflicts", "the merge conflicts in " + Summarize(trial.unseen_conflicts));
  const Strings marked = git::FilesWithConflictMarkers(
      trial.workspace.git(), trial.site.base.commit, trial.workspace.Current().tree);
  if (marked.empty()) return Passed("no conflict marker is left");
  return Refusal("conflict-markers", "conflict markers are left in " + Summarize(marked));
}

}  // namespace bottega::proof
