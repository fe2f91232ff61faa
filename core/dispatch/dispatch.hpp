// One run of one agent, with the identity check and the rails around it.
#pragma once

#include "core/dispatch/agents.hpp"
#include "core/dispatch/receipt.hpp"
#include "core/dispatch/site.hpp"

namespace bottega {

struct Assignment {
  std::string role;
  std::string node;  ///< Its id.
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

/// Runs each agent to its end and leaves its receipt. An agent's failure is in the receipt; only
/// bottega's own is thrown. Several share the worktree, so none of those may edit, and the rails
/// blame an edit on all.
std::vector<Receipt> DispatchSideBySide(const JobSite& site, Workspace& workspace,
                                        const std::vector<const Agent*>& agents,
                                        const std::vector<Assignment>& assignments);

/// Closes a dispatch that a dead bottega left. If the agent had finished, its result stands.
Receipt RecoverDispatch(const JobSite& site, Workspace& workspace, const fs::path& run_dir,
                        const std::string& role);

}  // namespace bottega
