// A route is steps in order, with budgeted edges back. It is data: see profiles/routes/.
#pragma once

#include <string>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>

namespace bottega::engine {

/// A step ends in one outcome: the signal of an agent or an action, the label of a floor's answer,
/// or one of these two.
inline constexpr const char* kReady = "ready";
inline constexpr const char* kNeedsWork = "needs-work";  ///< Also a refusal, or a missing signal.

/// Where a step leads when it ends in the outcome `on`.
struct Edge {
  std::string on;
  std::string to;      ///< Empty: the node parks instead.
  std::string budget;  ///< If set, taking the edge spends one try of this budget.
  /// The reason to park with, when there is no `to` or no try left. By default, `on`.
  std::string stop;
  int tries = 0;  ///< The budget's size, unless the process chooses it.
};
BOOST_DESCRIBE_STRUCT(Edge, (), (on, to, budget, stop, tries))

/// What a step's verdicts and proofs are about.
/// kWorktree: the files as they are. kRecorded: the files as last seen, since there may be no
/// worktree. kNone: no code, as when a person judges a document.
BOOST_DEFINE_ENUM_CLASS(Subject, kWorktree, kRecorded, kNone)

/// A step's parts happen in the order in which they stand here.
struct Step {
  std::string name;
  /// An earlier step that must have passed on the present subject; if not, the node goes back.
  std::string stands_on;
  std::vector<std::string> or_stands_on;  ///< Other steps, whose pass serves as well.
  /// The step that the node goes back to while no reviewer has seen a person's note.
  std::string on_note;
  /// Floors whose answers the agents are shown. A refusal here does not end the step.
  std::vector<std::string> evidence;
  std::vector<std::string> roles;  ///< Agents, which may run side by side.
  /// What the agents may signal. With "ready" among them, the step needs it from each.
  std::vector<std::string> signals;
  std::string action;  ///< Work that bottega does itself.
  std::vector<std::string> floors;
  bool proves_work = false;  ///< The step also gets the checks that apply to all work.
  /// The step's floors may pass provisionally, because a later step checks them again.
  bool is_provisional = false;
  bool gate = false;  ///< A person must approve before the node goes on.
  /// Without an edge for "ready", the next step follows.
  std::vector<Edge> edges;
  bool detour = false;      ///< Reached only by an edge, never as the next step.
  bool lane = false;        ///< Only one node per target branch may be in such a step at a time.
  bool keeps_lane = false;  ///< A node that has passed this step holds the lane from then on.
  bool mends = false;       ///< The step changes the work, which must then be checked again.
  Subject subject = Subject::kWorktree;
  /// For a merge queue: the floors that the work must pass when it is merged with its target.
  std::vector<std::string> floors_on_target;
  bool is_final = false;  ///< The step completes something irreversible, so `stop` waits for it.
};
BOOST_DESCRIBE_STRUCT(Step, (),
                      (name, stands_on, or_stands_on, on_note, evidence, roles, signals, action,
                       floors, proves_work, is_provisional, gate, edges, detour, lane, keeps_lane,
                       mends, subject, floors_on_target, is_final))

/// A history stores a step as "stage" or "stage/part". Only these three functions know the format.
std::string StepAt(const std::string& stage, const std::string& part);
std::string StageOf(const std::string& step);
std::string PartOf(const std::string& step);

/// The step to which `step` sends work back. Empty if none.
std::string MenderOf(const Step& step);

struct Route {
  std::vector<Step> steps;

  /// Null when there is none.
  const Step* Find(const std::string& name) const;
  /// The step that follows `step`; null after the last.
  const Step* After(const Step& step) const;

  /// Whether some step needs a "ready" from the role.
  bool TakesVerdictOf(const std::string& role) const;

  void RemoveStep(const std::string& name);
  void RemoveFloor(const std::string& floor);
  /// Sets `tries` on each edge that spends `budget` or, if that is empty, whose budget has no size.
  void AllowTries(int tries, const std::string& budget = {});
  /// The last step, detours aside, that needs a "ready" from its agents. Empty if none does.
  std::string LastReview() const;
  /// Adds the steps of `tail`, as the parts of `stage`.
  void Append(Route tail, const std::string& stage);
};
BOOST_DESCRIBE_STRUCT(Route, (), (steps))

}  // namespace bottega::engine
