// Work that joins a container after its split.
#pragma once

#include "core/campaign/doors.hpp"
#include "core/campaign/node.hpp"

namespace bottega::campaign {

struct Addition {
  NewIssue issue;        ///< If `existing` is set, only `issue.parent` is used.
  std::string existing;  ///< The id of an existing issue, as a person typed it.
  Strings after;
};

/// `campaign add`. Under an open container the issue joins the tree at once; elsewhere it stays
/// unmanaged. Returns its id. Refuses an `after` list that would make a cycle.
std::string AddWork(Board& board, const Addition& addition);

/// Files a leaf that begins with `record`, adds it to the container's fan-out, and returns its id.
/// The caller must then save the container and send it back to waiting for its children.
std::string FileUnder(CampaignNode& container, const sdk::CreateIssue& issue,
                      const Bookkeeping& record = {});

/// Refuses a container that has finished, or whose pull request is merged.
void RequireUnfinished(CampaignNode& container);

/// Sends a container back to waiting for its children, and saves it.
void AwaitChildrenAgain(CampaignNode& container);

}  // namespace bottega::campaign
