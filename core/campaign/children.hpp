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

/// One line that every tracker keeps whole. Refuses anything else.
std::string CheckedTitle(std::string_view title);
/// Titles that differ only in letter case or spacing are the same.
bool IsSameTitle(std::string_view one, std::string_view other);

/// Tidied. Refuses an empty list, a duplicate, an unknown sibling and a cycle.
std::vector<Child> CheckedChildren(std::vector<Child> children);

/// Files those that are not filed yet, and gives the ids of all.
Strings FileChildren(Board& board, const std::string& parent, const std::vector<Child>& children);

/// Starts the issue on `step`, with whatever else its record holds by now.
void Enter(Board& board, Entry& entry, const std::string& step, sdk::EditIssue edit = {});

/// The step at which a node that has its children already starts.
std::string StepAfterFanOut(const Manifest& manifest, RouteKind route);

/// Refuses issues that cannot join a tree, with all that is open below them.
void RequireAdoptable(Board& board, const Strings& ids);
/// Takes them into the tree, with all that is open below them. The caller records its fan-out.
void AdoptChildren(Board& board, const Strings& ids);

}  // namespace bottega::campaign
