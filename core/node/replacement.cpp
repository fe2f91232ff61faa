#include "core/node/replacement.hpp"

#include "core/git/locks.hpp"
#include "core/git/refs.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

fs::path ReplacementFile(const Workspace& workspace) {
  return workspace.git_dir() / "bottega-replacement.json";
}

/// The new files, as a commit on the new head.
std::string ReplacementRef(const Workspace& workspace) { return workspace.refs() + "replacement"; }

/// Each step can be done twice.
std::string CarryOut(Node& node, const Replacement& replacement) {
  const InterruptScope whole(nullptr);
  Workspace& workspace = node.workspace();
  const git::Git& git = workspace.git();
  std::string saved = workspace.KeepEverything("saved/rewritten", replacement.work.tree);
  workspace.Restore(replacement.work.tree);
  // The first reset ends any merge, and stages the files: an ignored one would leave the work.
  git.Run({"reset", "--quiet", ReplacementRef(workspace), "--"}, git::WithoutHooks());
  git.Run({"reset", "--quiet", "--soft", replacement.head, "--"}, git::WithoutHooks());
  workspace.Refresh();
  const std::string superseded = SupersededRef(workspace);
  git::ReplaceRefs(node.repository(), {superseded},
                   replacement.supersedes.empty() ? "" : superseded, replacement.supersedes);
  node.Store(replacement.work);
  fs::remove(ReplacementFile(workspace));
  return saved;
}

}  // namespace

std::string ReplaceWork(Node& node, const Replacement& replacement) {
  const Workspace& workspace = node.workspace();
  git::SaveTree(workspace.git(), ReplacementRef(workspace), replacement.work.tree,
                replacement.head);
  WriteStored(ReplacementFile(workspace), replacement, Durability::kSynced);
  return CarryOut(node, replacement);
}

void FinishReplacement(Node& node) {
  const auto replacement = ReadStored<Replacement>(ReplacementFile(node.workspace()));
  if (!replacement) return;
  git::AwaitGitIn(node.workspace().git());
  const std::string saved = CarryOut(node, *replacement);
  node.reporter().Warning(
      "finished a move of the work that was cut short; its files as they were are kept as " +
      saved);
}

std::string SupersededRef(const Workspace& workspace) { return workspace.refs() + "superseded"; }

}  // namespace bottega
