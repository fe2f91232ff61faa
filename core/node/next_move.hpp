// The one answer to "what comes next", for a task, a story and a campaign's node. Hints, `status`
// and the drivers all ask here. Nothing here touches the disk.
#pragma once

#include "core/engine/stops.hpp"
#include "core/system/text.hpp"

namespace bottega {

/// What the work needs, leaving aside any stop.
enum class Need {
  kNothing,
  kPlan,
  kAnswers,  ///< The planner has asked questions.
  kApproval,
  kWork,
  kProof,  ///< The work has changed since it was finished, and must be checked again.
  kPull,
};

struct Situation {
  Need need = Need::kWork;
  std::optional<engine::Stop> stop;
  bool is_ordered = false;  ///< A person allowed the approval or the pull request beforehand.
  /// The highest kind of stop that `run` lifts. Other stops, or all if unset, need `resume`.
  std::optional<stop::Lift> run_lifts;
  std::vector<engine::Finding> findings;
};

BOOST_DEFINE_ENUM_CLASS(Verb, kNone, kPlan, kApprove, kRun, kResume, kPr)

/// Stored and printed as JSON, so never rename a field or a Verb.
struct Move {
  Verb verb = Verb::kNone;
  Strings arguments;  ///< "..." stands for the person's own words.
  bool needs_person = false;
};
BOOST_DESCRIBE_STRUCT(Move, (), (verb, arguments, needs_person))

Move NextMove(const Situation& situation);

/// The arguments quoted for a shell, each after a space.
std::string ArgumentsText(const Strings& arguments);
/// "bottega <verb> <name> <arguments>". For no move, the command that shows the work.
std::string CommandOf(const Move& move, const std::string& name);

/// `--accept NAME... --reason ...` for the findings that are open. Empty when none is.
Strings AcceptArguments(const std::vector<engine::Finding>& findings);

}  // namespace bottega
