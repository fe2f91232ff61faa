// The actions and floors of profiles/routes/landing.json and direct.json, which take proved work
// onto its target.
#pragma once

#include "core/landing/watch.hpp"
#include "core/runner/crew_node.hpp"

namespace bottega {

/// Names in landing.json that the processes need.
namespace landing {
inline constexpr const char* kFirstStep = "prove";
inline constexpr const char* kCommitStep = "commit";
inline constexpr const char* kProposeAction = "propose";
inline constexpr const char* kLandedStep = "landed";
inline constexpr const char* kClearAction = "clear";
inline constexpr const char* kFixer = "apply-pr-feedback";
inline constexpr const char* kFixes = "fix_iterations";
inline constexpr const char* kPullFloor = "pull";
inline constexpr const char* kLandedFloor = "landed";

/// Whether the step, whatever its prefix, comes when the worktree may be gone.
bool IsAfterMerge(const std::string& step);
}  // namespace landing

struct Delivery {
  const Forge& forge;
  const std::string& branch;  ///< On the remote. The node names it when its work begins.
  std::string target;
  const Strings& trunks;  ///< Whatever the rest says, nothing is merged into these.
  const MergeRules& rules;
  bool merges = false;     ///< If not, a person does.
  bool is_direct = false;  ///< As one commit pushed onto the target, with no pull request.
  bool opens_draft = false;
  /// While it is watched, a forge that is away is waited for.
  bool outlasts_outage = false;
  std::string title;
  std::string commit_message;
  std::function<std::string()> body;
};

class Lander {
 public:
  Lander(CrewNode& node, Delivery delivery) : node_(node), delivery_(std::move(delivery)) {}

  Acted Act(const std::string& action);
  /// Nothing for a floor that is not one of landing's.
  std::optional<engine::FloorChecked> Check(const std::string& floor);
  /// Whether what it proposed has reached the target, by whomever.
  bool WasMerged() const;

 private:
  // The actions, in lander.cpp.
  Acted Commit();
  Acted Propose();
  Acted TakeIn();
  Acted CatchUp();
  Acted Merge();
  Acted Push();
  Acted Clear();
  Acted MergeIn(const std::string& commit, const std::string& source, const std::string& base);
  bool HasUncommittedWork();
  /// Sends work that bottega has not seen back to its floors and reviews.
  std::optional<Acted> Drift();
  bool IsUnrecordedCatchUp() const;
  bool NoteUnrecordedConflicts();
  void AnswerThreads(const sdk::Pull& pull, const std::string& commit);
  bool IsCovered(const std::string& commit, const std::optional<sdk::Pull>& pull) const;

  // The floors, in lander_floors.cpp.
  engine::FloorChecked CheckConflicts();
  engine::FloorChecked CheckFixed();
  engine::FloorChecked CheckPull();
  engine::FloorChecked CheckLanded();
  Reading ReadPull();
  Reading WatchOpen(const sdk::Pull& pull);

  const Progress& progress() const { return node_.progress(); }
  const git::Git& git() const { return node_.crew().repository().git(); }
  bool may_merge() const;
  std::string Head() const { return node_.workspace().Current().head; }
  std::string TargetTip() const;
  /// The tip of the branch on the remote, if others pushed commits that the worktree lacks.
  std::optional<std::string> ForeignCommits() const;

  CrewNode& node_;
  Delivery delivery_;
  std::optional<Watch> watch_;
  int looks_ = 0;
  int misses_ = 0;       ///< Looks at the target that did not find the merge.
  std::string cleared_;  ///< The commit on which the last look found nothing in the way.
};

}  // namespace bottega
