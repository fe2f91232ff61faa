// The ways into the pipeline. Each leaves a record of how the work came in.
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

/// Tidied. Refuses a title or a description that a tracker would not keep.
NewIssue Checked(NewIssue issue);

/// Files a plain issue, and gives its id.
std::string Add(Board& board, const NewIssue& issue);

/// The campaign door.
void Init(Board& board, const std::string& id, const std::string& brief,
          const Decisions& decisions = {});
std::string Start(Board& board, const std::string& title, const std::string& brief,
                  const Decisions& decisions);

struct TaskDoor {
  std::optional<std::string> prp;  ///< Nothing: it is waived.
  std::string ruling;              ///< For a waiver. Empty: the standing one.
  Decisions decisions;
  std::string discovered_from;
  std::string discovered_in;
};
void InitTask(Board& board, const std::string& id, const TaskDoor& door);

void Adopt(Board& board, const std::string& id);

/// `decisions` overrule what was staged. Gives the mode now in force.
Mode SetMode(Board& board, const std::string& id, Decisions decisions, bool from_staged);

/// Lists the board, and gives the issue. Refuses one that has not entered, naming the doors.
Entry RequireEntered(Board& board, const std::string& id);
/// Refuses an issue that cannot go through a door.
Entry RequireOutside(Board& board, const std::string& id);
/// The same, with its lock.
std::pair<NodeLock, Entry> LockOutside(Board& board, const std::string& id);

}  // namespace bottega::campaign
