// The events of any node, folded. Nothing here touches the disk. A campaign's tracker stores
// this whole, so its names are kept for good.
#pragma once

#include "core/node/events.hpp"
#include "core/proof/evidence.hpp"

namespace bottega {

/// Why work came back.
struct Setback {
  int run = 0;  ///< The dispatch whose message says more, if any.
  std::string detail;
  std::string log;
};
BOOST_DESCRIBE_STRUCT(Setback, (), (run, detail, log))

/// Who did a role's last good dispatch.
struct Performer {
  std::string profile;
  std::string model;
};
BOOST_DESCRIBE_STRUCT(Performer, (), (profile, model))

/// The label of a proof that nothing holds back a pull request, on which no CI ran.
inline constexpr const char* kPassedWithNoCi = "no-ci";

struct Progress {
  engine::Position position;
  std::vector<engine::Proof> checks;
  proof::Verdicts verdicts;
  proof::Disclosure disclosure;
  bool findings_were_seen = true;   ///< By a reviewer.
  bool was_left_as_it_was = false;  ///< By the last agent that was to edit it.
  bool has_met_red_base = false;    ///< It has stopped for that, so a person knows of it.
  /// By role, action or floor. Each lasts until that one is content.
  std::map<std::string, Setback> setbacks;
  std::map<std::string, int> last_runs;  ///< Each role's last good dispatch.
  std::map<std::string, Performer> performers;
  Strings objections;  ///< The latest reasons for which work was sent back, oldest first.
  int highest_run = 0;
  std::optional<double> cost_usd;  ///< Nothing when no harness has reported a cost.
  Strings notes;
  std::string notes_above;        ///< Their digest.
  bool has_unshown_note = false;  ///< It came after the last dispatch began.
  bool has_unseen_note = false;   ///< No reviewer has given a verdict with it in view.

  std::string base_commit;          ///< What the work is compared with.
  std::string tree;                 ///< The work as bottega last saw it.
  Strings conflicts;                ///< Of a merge that is not committed yet.
  bool conflicts_were_seen = true;  ///< By an agent. Some conflicts leave no marker.
  bool conflicts_follow_rewrite = false;
  bool has_left_pull = false;  ///< It got another history after `pull` was recorded.

  std::optional<Proposed> pull;
  std::optional<Pushed> push;
  bool pull_has_no_ci = false;
  FeedbackTaken feedback;  ///< From the pull request, until the work on it is pushed.
  Strings answered_marks;  ///< Of feedback whose work was pushed.

  void Apply(const NodeEvent& event);

  bool was_delivered() const { return pull || push; }
  /// Of work that has landed.
  bool had_no_ci() const { return push || pull_has_no_ci; }
  proof::Evidence EvidenceAbout(const std::string& subject) const {
    return proof::EvidenceAbout(subject, checks, verdicts);
  }
};
BOOST_DESCRIBE_STRUCT(Progress, (),
                      (position, checks, verdicts, setbacks, last_runs, highest_run, cost_usd,
                       notes, base_commit, tree, conflicts, conflicts_were_seen, pull, push,
                       feedback, answered_marks, disclosure, findings_were_seen, was_left_as_it_was,
                       performers, objections, notes_above, has_unshown_note, has_unseen_note,
                       has_met_red_base, pull_has_no_ci, conflicts_follow_rewrite, has_left_pull))

}  // namespace bottega
