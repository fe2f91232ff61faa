// Work that joins a container after its split.
#pragma once

#include "core/campaign/doors.hpp"
#include "core/campaign/node.hpp"

namespace bottega::campaign {

struct Addition {
  NewIssue issue;        ///< With `existing`, only its parent counts.
  std::string existing;  ///< An issue that is there already, as a person typed its id.
  Strings after;
};

/// `campaign add`. Under an open container the issue joins the tree at once; elsewhere it is a
/// plain one. Gives its id. Refuses an order in which it could never start.
std::string AddWork(Board& board, const Addition& addition);

/// Files a leaf that begins with `record`, and adds it to the container's fan-out. The container is
/// to be saved, and to wait for its children again. Gives the leaf's id.
std::string FileUnder(CampaignNode& container, const sdk::CreateIssue& issue,
                      const Record& record = {});

/// Refuses a container that has only its closing left.
void RequireUnfinished(CampaignNode& container);

/// Sends a container back to waiting for its children, and saves it.
void AwaitChildrenAgain(CampaignNode& container);

}  // namespace bottega::campaign
