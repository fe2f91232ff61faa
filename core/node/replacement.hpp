// Gives a node's branch and worktree another history, so that a kill at any point ends the same.
#pragma once

#include "core/node/node.hpp"

namespace bottega {

/// It is stored in the worktree's git directory until it is carried out.
struct Replacement {
  static constexpr int kVersion = 1;
  std::string head;
  Synced work;
  std::string supersedes;  ///< The pushed commit that `head` lacks, and that a push may overwrite.
};
BOOST_DESCRIBE_STRUCT(Replacement, (), (head, work, supersedes))

/// Saves the work as it is, and replaces it. Gives the ref under which it is saved.
std::string ReplaceWork(Node& node, const Replacement& replacement);
/// Completes a replacement that a kill cut short, if there is one.
void FinishReplacement(Node& node);

/// The ref that holds Replacement::supersedes until the push.
std::string SupersededRef(const Workspace& workspace);

}  // namespace bottega
