// Appends profiles/routes/landing.json or direct.json to the route of a story or a campaign.
#pragma once

#include "core/node/node.hpp"

namespace bottega::landing {

inline constexpr const char* kFirstStep = "prove";
inline constexpr const char* kReviewedStep = "reviewed";
inline constexpr const char* kQueueStep = "queue";
inline constexpr const char* kCatchUpStep = "catch-up";
inline constexpr const char* kUpdateStep = "update";
inline constexpr const char* kLandedStep = "landed";
inline constexpr const char* kCommitAction = "commit";
inline constexpr const char* kRestarted = "restarted";  ///< Outcome: in-memory state was lost.
inline constexpr const char* kProposeAction = "propose";
inline constexpr const char* kClearAction = "clear";
inline constexpr const char* kFixer = "apply-pr-feedback";
inline constexpr const char* kFixes = "fix_iterations";
inline constexpr const char* kPullFloor = "pull";
inline constexpr const char* kLandedFloor = "landed";
inline constexpr const char* kBatchFloor = "batch";

/// The checks and reviews that landing repeats, because landing can change the work.
struct Terms {
  std::string stage;  ///< Landing's steps are named "<stage>/<step>".
  Strings floors;
  Strings floors_after_catching_up;
  Strings floors_on_target;  ///< Run on the work merged into its target with the rest of its batch.
  /// One of these steps must have passed on the exact work that lands. Empty: no review is needed.
  Strings reviews;
  /// Roles that review, during landing, work that no step in `reviews` has passed. If empty, the
  /// node goes back to the first of `reviews` instead.
  Strings reviewers;
};

/// Adds `tail`, loaded from landing.json or direct.json, to `route`.
void Append(engine::Route& route, engine::Route tail, const Terms& terms);

/// Whether the step comes after the merge. For callers with no route to read `is_final` from.
bool IsAfterMerge(const std::string& step);

/// Invalidates the node's proofs after a settings change. A landing node returns to its checks.
void LapseProofs(Node& node);

}  // namespace bottega::landing
