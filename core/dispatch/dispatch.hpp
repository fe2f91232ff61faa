// One run of one agent, with the identity check and the rails around it.
#pragma once

#include "core/dispatch/agents.hpp"
#include "core/dispatch/receipt.hpp"
#include "core/dispatch/site.hpp"

namespace bottega {

struct Assignment {
  std::string role;
  std::string subject;  ///< The id of the node.
  std::string title;
  fs::path run_dir;
  std::string prompt;
  std::map<std::string, std::string> documents;  ///< The agent's own copies, by file name.
  Environment variables;
  sdk::Permissions permissions;
  Strings signals;
  Strings items;
  double command_timeout_seconds = 0;
  std::optional<double> spent_usd;  ///< By its node, before it.
};

/// The start of the command line with which the agent in `run_dir` signals.
Strings SignalCommand(const Paths& paths, const fs::path& run_dir);

/// Runs the agent to its end and leaves the receipt. An agent's failure is in the receipt; only
/// bottega's own is thrown.
Receipt Dispatch(const Site& site, Workspace& workspace, const Agent& agent,
                 const Assignment& assignment);

/// The same for several at once. They share the worktree, so none of them may edit, and the rails
/// blame an edit on all.
std::vector<Receipt> DispatchSideBySide(const Site& site, Workspace& workspace,
                                        const std::vector<const Agent*>& agents,
                                        const std::vector<Assignment>& assignments);

/// Closes a dispatch that a dead bottega left. If the agent had finished, its result stands.
Receipt RecoverDispatch(const Site& site, Workspace& workspace, const fs::path& run_dir,
                        const std::string& role);

}  // namespace bottega
