#include "core/proof/floors/change.hpp"

#include <fmt/core.h>

#include "core/git/trees.hpp"

namespace bottega::proof {

Proof CheckChange(const Trial& trial) {
  if (trial.tree == trial.base_tree) return Refusal("no-change", "nothing differs from the base");
  return Passed(fmt::format("{} file(s) differ from the base", trial.Changes().size()));
}

Proof CheckConflicts(const Trial& trial) {
  if (!trial.unseen_conflicts.empty())
    return Refusal("conflicts", "the merge conflicts in " + Summarize(trial.unseen_conflicts));
  const Strings marked = git::FilesWithConflictMarkers(trial.git(), trial.base_tree, trial.tree);
  if (marked.empty()) return Passed("no conflict marker is left");
  return Refusal("conflict-markers", "conflict markers are left in " + Summarize(marked));
}

}  // namespace bottega::proof
