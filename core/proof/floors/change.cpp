#include "core/proof/floors/change.hpp"

#include <fmt/core.h>

#include "core/git/trees.hpp"
#include "core/system/amounts.hpp"

namespace bottega::proof {

Proof CheckChange(const FloorInput& input) {
  if (input.tree == input.base_tree) return Refusal("no-change", "nothing differs from the base");
  return Passed(
      fmt::format("it differs from the base in {}", Counted(input.Changes().size(), "file")));
}

Proof CheckConflicts(const FloorInput& input) {
  if (!input.unseen_conflicts.empty())
    return Refusal("conflicts", "the merge conflicts in " + Summarize(input.unseen_conflicts));
  const Strings marked = git::FilesWithConflictMarkers(input.git(), input.base_tree, input.tree);
  if (marked.empty()) return Passed("no conflict marker is left");
  return Refusal("conflict-markers", "conflict markers are left in " + Summarize(marked));
}

}  // namespace bottega::proof
