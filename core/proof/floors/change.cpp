#include "core/proof/floors/change.hpp"

#include <fmt/core.h>

#include "core/git/trees.hpp"
#include "core/system/amounts.hpp"

namespace bottega::proof {

Proof CheckChange(const Trial& trial) {
  if (trial.tree == trial.base_tree) return Refusal("no-change", "nothing differs from the base");
  return Passed(
      fmt::format("it differs from the base in {}", Counted(trial.Changes().size(), "file")));
}

Proof CheckConflicts(const Trial& trial) {
  if (!trial.unseen_conflicts.empty())
    return Refusal("conflicts", "the merge conflicts in " + Summarize(trial.unseen_conflicts));
  const Strings marked = git::FilesWithConflictMarkers(trial.git(), trial.base_tree, trial.tree);
  if (marked.empty()) return Passed("no conflict marker is left");
  return Refusal("conflict-markers", "conflict markers are left in " + Summarize(marked));
}

}  // namespace bottega::proof
