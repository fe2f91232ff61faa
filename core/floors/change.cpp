#include "core/floors/change.hpp"

#include <fmt/core.h>

namespace bottega::floors {

using engine::Answer;

engine::FloorChecked CheckChange(Workspace& workspace, const std::string& base_commit) {
  const std::string tree = workspace.Current().tree;
  const Strings changed = workspace.ChangedSince(base_commit);
  if (changed.empty()) {
    return {kChange, tree, Answer::kRefuse, "no-change", "nothing differs from the base"};
  }
  return {kChange, tree, Answer::kPass, "passed",
          fmt::format("{} file(s) differ from the base", changed.size())};
}

engine::FloorChecked CheckConflicts(Workspace& workspace, const std::string& base_commit) {
  const std::string tree = workspace.Current().tree;
  const Strings marked = git::FilesWithConflictMarkers(workspace.git(), base_commit, tree);
  if (marked.empty())
    return {kConflicts, tree, Answer::kPass, "passed", "no conflict marker is left"};
  return {kConflicts, tree, Answer::kRefuse, "conflict-markers",
          "conflict markers are left in " + Summarize(marked)};
}

}  // namespace bottega::floors
