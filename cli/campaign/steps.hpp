// What the campaign commands and the demo print.
#pragma once

#include "cli/command.hpp"
#include "core/campaign/drive.hpp"
#include "core/campaign/views.hpp"

namespace bottega::cli {

/// Each node on a line under its parent, with the command that unblocks it.
std::string TreeText(const std::vector<campaign::NodeView>& nodes);
std::string NodeText(const campaign::NodeDetail& node);

/// Prints the subtree as a run left it, and gives the run's exit code.
int ReportRun(Invocation& call, campaign::Board& board, const std::string& id);

}  // namespace bottega::cli
