// Runs an agent, and checks that it used the right model and made no forbidden edits.
#pragma once

#include "core/dispatch/agents.hpp"
#include "core/dispatch/job_context.hpp"
#include "core/dispatch/receipt.hpp"

namespace bottega {

struct Assignment {
  std::string role;
  std::string node;  ///< The node's id.
  std::string title;
  fs::path run_dir;
  std::string prompt;
  std::map<std::string, std::string> documents;  ///< The agent's own copies, by file name.
  Environment variables;
  sdk::Permissions permissions;
  Strings signals;
  Strings items;
  double command_timeout_seconds = 0;
  std::optional<double> spent_usd;  ///< The node's cost before this run.
};

/// The start of the command line with which the agent in `run_dir` signals.
Strings SignalCommand(const Paths& paths, const fs::path& run_dir);

/// Runs each agent to its end and writes its receipt. An agent's failure is in the receipt; only
/// bottega's own is thrown. Agents that run together share the worktree, so none of them may edit,
/// and an edit is blamed on all.
std::vector<Receipt> DispatchSideBySide(const JobContext& job, Workspace& workspace,
                                        const std::vector<const Agent*>& agents,
                                        const std::vector<Assignment>& assignments);

/// Concludes an agent run that a crashed bottega left open. A finished agent's result stands.
Receipt RecoverDispatch(const JobContext& job, Workspace& workspace, const fs::path& run_dir,
                        const std::string& role);

}  // namespace bottega
