// The pieces into which an agent splits a node, and how they get into the tracker.
#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

inline constexpr std::size_t kMostChildren = 500;
inline constexpr std::size_t kMaxDescriptionBytes = 60000;

struct Child {
  std::string title;
  std::string description;
  Strings after;  ///< Titles of siblings.
};
BOOST_DESCRIBE_STRUCT(Child, (), (title, description, after))

/// The title as one line, short enough for every tracker. Refuses an empty or overlong title.
std::string CheckedTitle(std::string_view title);
/// Titles that differ only in letter case or spacing are the same.
bool IsSameTitle(std::string_view one, std::string_view other);

/// Normalizes the children. Refuses an empty list, a duplicate, an unknown sibling and a cycle.
std::vector<Child> CheckedChildren(std::vector<Child> children);

/// Creates an issue for each child that has none yet. Returns the ids of all the children.
Strings FileChildren(Board& board, const std::string& parent, const std::vector<Child>& children);

/// Marks the issue as managed, starts it at `step`, and saves its record together with `edit`.
void Enter(Board& board, LockedEntry& entry, const std::string& step, sdk::EditIssue edit = {});

/// Refuses if any of the issues, or any open issue below them, cannot join a tree.
void RequireAdoptable(Board& board, const Strings& ids);
/// Starts managing the issues and their open descendants. The caller adds `ids` to its fan-out.
void AdoptChildren(Board& board, const Strings& ids);

}  // namespace bottega::campaign
