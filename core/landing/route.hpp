// profiles/routes/landing.json and direct.json, which end a process's own route.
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
inline constexpr const char* kProposeAction = "propose";
inline constexpr const char* kClearAction = "clear";
inline constexpr const char* kFixer = "apply-pr-feedback";
inline constexpr const char* kFixes = "fix_iterations";
inline constexpr const char* kPullFloor = "pull";
inline constexpr const char* kLandedFloor = "landed";
inline constexpr const char* kBatchFloor = "batch";
inline constexpr const char* kTargetMoves = "target-keeps-moving";
inline constexpr const char* kTargetBroken = "target-broken";

/// Landing changes the work, so it holds the work to these again.
struct Terms {
  std::string stage;  ///< Landing's steps are its parts.
  Strings floors;
  Strings floors_after_catching_up;
  /// The steps of which one must have passed on the very work that lands. Empty if none reviews.
  Strings reviews;
  /// Who reviews work that none of them has passed, within landing. Without any, the node goes back
  /// to the first of those steps.
  Strings reviewers;
};

/// Adds `tail`, which is one of the two files, to `route`.
void Append(engine::Route& route, engine::Route tail, const Terms& terms);

/// Whether the step changes the work, which then goes back to its proof anyway.
bool IsMending(const engine::Step& step);

/// Whether the step comes when the worktree may be gone.
bool IsAfterMerge(const std::string& step);

/// After a change of the settings that prove work. A node that is landing goes back to its proof.
void LapseProofs(Node& node);

}  // namespace bottega::landing
