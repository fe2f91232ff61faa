#pragma once

#include "bead.hpp"

namespace bottega::beads {

/// By its exact id, where bd itself would take any part of one.
Bead FindBead(const Bd& bd, const std::string& id);

/// In one call of bd, whatever the depth.
sdk::Issues ListIssues(const Bd& bd, const sdk::ListIssues& request);
sdk::Issue CreateIssue(const Bd& bd, const sdk::CreateIssue& request);
sdk::Issue EditIssue(const Bd& bd, const sdk::EditIssue& request);

}  // namespace bottega::beads
