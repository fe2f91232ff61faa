// The ways for an issue to enter the pipeline, called doors. Each records how the issue came in.
#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

inline constexpr std::size_t kMaxBriefBytes = kMebibyte;
inline constexpr std::size_t kMaxRulingBytes = 1000;

struct NewIssue {
  std::string title;
  std::string description;
  std::string parent;
};

/// Normalizes the issue. Refuses a title or a description that a tracker would not keep whole.
NewIssue Checked(NewIssue issue);

/// Files a plain issue, and gives its id.
std::string Add(Board& board, const NewIssue& issue);

/// Makes an existing issue the root of a campaign.
void Init(Board& board, const std::string& id, const std::string& brief,
          const Decisions& decisions = {});
std::string Start(Board& board, const std::string& title, const std::string& brief,
                  const Decisions& decisions);

struct TaskEntry {
  std::optional<std::string> prp;  ///< The task's plan. Nothing if the plan is waived.
  std::string ruling;              ///< Why the plan is waived. Empty: the manifest's ruling.
  Decisions decisions;
  std::string discovered_from;
  std::string discovered_in;
};
void InitTask(Board& board, const std::string& id, const TaskEntry& door);

void Adopt(Board& board, const std::string& id);

/// Sets the node's mode, and returns the result. `decisions` override what the grill staged.
Mode SetMode(Board& board, const std::string& id, Decisions decisions, bool from_staged);

/// Lists the issues again, and returns the entry. Refuses an issue that is not in the pipeline.
Entry RequireEntered(Board& board, const std::string& id);
/// Refuses an issue that is closed, damaged, already managed, or a child of an open container.
Entry RequireOutside(Board& board, const std::string& id);
/// As RequireOutside, and locks the issue.
LockedEntry LockOutside(Board& board, const std::string& id);

}  // namespace bottega::campaign
