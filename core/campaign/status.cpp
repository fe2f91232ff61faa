#include "core/campaign/status.hpp"

#include <fmt/core.h>

#include "core/campaign/routes.hpp"
#include "core/forge/watch.hpp"
#include "core/landing/route.hpp"
#include "core/node/next_move.hpp"
#include "core/node/steering.hpp"

namespace bottega::campaign {
namespace {

/// Says whether the work or the machinery needs fixing.
std::string ParkedText(const std::string& step, const engine::Stop& stop) {
  const stop::Fault fault = stop::KindOf(stop).fault;
  const bool is_machinery =
      fault == stop::Fault::kMachine || stop::Takes(stop, stop::Cure::kRestore);
  const char* lead = fault == stop::Fault::kWork ? "fix the work" : "decide";
  const std::string advice = stop::AdviceOn(stop);
  return OneLine(fmt::format("{}: {} at {}: {}{}", is_machinery ? "fix the machinery" : lead,
                             stop.reason, step, stop.detail,
                             advice.empty() ? "" : " (" + advice + ")"));
}

/// The rules are tried in order, and the first that returns a status decides.
class StatusRules {
 public:
  StatusRules(const Forest& forest, const Entry& entry, const Manifest& manifest)
      : forest_(forest),
        entry_(entry),
        record_(entry.record),
        position_(record_.progress.position),
        manifest_(manifest) {}

  Status Decide() const {
    for (const auto rule :
         {&StatusRules::Bookkeeping, &StatusRules::Ended, &StatusRules::Lineage,
          &StatusRules::Escalation, &StatusRules::Children, &StatusRules::Dependencies,
          &StatusRules::AtGate, &StatusRules::Pending}) {
      if (std::optional<Status> status = (this->*rule)()) return *status;
    }
    return {.state = State::kReady, .is_due = true};
  }

 private:
  std::optional<Status> Bookkeeping() const {
    if (!forest_.HasEntered(entry_))
      return Status{entry_.issue.closed ? State::kClosed : State::kUnmanaged};
    if (!entry_.damage.empty())
      return Parked("fix the machinery: its bookkeeping was edited: " + entry_.damage);
    if (!record_.is_managed()) return Parked("fix the machinery: its bookkeeping was deleted");
    return std::nullopt;
  }

  std::optional<Status> Ended() const {
    if (IsSettled(entry_)) return Status{State::kClosed, record_.dropped ? "dropped" : ""};
    if (record_.dropped) return Parked("decide: it was dropped, but its issue is open");
    const bool is_closing =
        position_.finished || (landing::IsAfterMerge(position_.step) && !position_.parked);
    if (is_closing) return Status{.state = State::kReady, .is_due = true};
    if (!entry_.issue.closed) return std::nullopt;
    Status status = Parked(
        "decide: it was closed by hand before it landed; reopen it, or give it up with `bottega "
        "rm`");
    status.is_due = record_.progress.was_delivered();
    return status;
  }

  std::optional<Status> Lineage() const {
    const Entry& root = forest_.RootOf(entry_);
    if (!root.record.entry_route && root.record.adopted.empty()) {
      return Status{State::kBlocked,
                    fmt::format("no fan-out of {} holds {}", forest_.ParentOf(root), root.id())};
    }
    for (const Entry* above : forest_.Ancestors(entry_)) {
      if (above->issue.closed || !above->damage.empty())
        return Status{State::kBlocked, above->id() + ", above it, is closed or damaged"};
    }
    return std::nullopt;
  }

  std::optional<Status> Escalation() const {
    if (!position_.parked) return std::nullopt;
    const engine::Stop& stop = position_.parked->stop;
    Status status = Parked(ParkedText(record_.step(), stop));
    status.hint = CommandOf(NextMove({.stop = stop,
                                      .run_lifts = stop::Lift::kNextRun,
                                      .findings = record_.progress.disclosure.findings}),
                            entry_.id());
    if (stop::Takes(stop, stop::Cure::kSetMode))
      status.hint = CommandFor("set-mode", entry_.id()) + " --delivery pr";
    status.is_due = LiftsByItself(stop) || record_.progress.was_delivered();
    return status;
  }

  std::optional<Status> Children() const {
    const std::string mismatch = record_.is_container() ? MismatchOf(forest_, entry_) : "";
    return mismatch.empty() ? std::nullopt : std::optional(Parked("decide: " + mismatch));
  }

  std::optional<Status> Dependencies() const {
    std::vector<const Entry*> lineage = forest_.Ancestors(entry_);
    lineage.push_back(&entry_);
    Strings open;
    for (const Entry* one : lineage) {
      for (const std::string& id : one->issue.blocked_by) {
        if (IsInTheWay(*one, id)) open.push_back(id);
      }
    }
    if (open.empty()) return std::nullopt;
    return Status{State::kBlocked, "comes after " + Summarize(open)};
  }

  bool IsInTheWay(const Entry& blocked, const std::string& id) const {
    const Entry* blocker = forest_.Find(id);
    if (blocker != nullptr)
      return forest_.HasEntered(*blocker) ? !IsSettled(*blocker) : !blocker->issue.closed;
    const Entry* container = forest_.ContainerOf(blocked);
    return container != nullptr && Has(container->record.fan_out, id);
  }

  /// The manifest may have changed since the node came to its gate.
  bool HasGate() const {
    if (!Has(manifest_.StepsOf(forest_.RouteOf(entry_, manifest_)), record_.step())) return false;
    const StepRule& rule = manifest_.steps.at(record_.step());
    if (engine::PartOf(position_.step) != kCompound) return rule.gate.has_value();
    return rule.splits && (rule.gate || record_.entry_route == EntryRoute::kTask);
  }

  std::optional<Status> AtGate() const {
    if (!record_.at_gate || !HasGate()) return std::nullopt;
    const std::string step = record_.step();
    const std::string complete = CommandFor("complete", entry_.id()) + " --step " + step;
    if (engine::PartOf(position_.step) != kCompound) {
      return Status{State::kWaiting,
                    fmt::format("for you to approve {}; read it with `{}`", step,
                                CommandFor("show", entry_.id())),
                    CommandOf(NextMove({Need::kApproval}), entry_.id())};
    }
    return Status{State::kWaiting,
                  "for your ruling: its agent says that it should be split; without --next it "
                  "stays one piece",
                  fmt::format("{} --next {} --ruling WHY --authority WHO", complete,
                              manifest_.StepAfter(step, RouteKind::kCompound))};
  }

  std::optional<Status> Pending() const {
    for (const auto& [floor, checked] : position_.floors) {
      if (checked.answer != engine::Answer::kPending) continue;
      if (AwaitsPerson(checked)) {
        return Status{State::kWaiting,
                      "for you to merge " + record_.progress.pull->url + UnmetText(),
                      CommandFor("run", forest_.RootOf(entry_).id()), true};
      }
      if (floor == predicate::kChildrenTerminal) return ForChildren();
      if (floor == predicate::kDecisionsApplied) return ForDecisions();
    }
    return std::nullopt;
  }

  std::string UnmetText() const {
    const auto review = record_.progress.setbacks.find(kFinalReviewer);
    if (!record_.is_container() || review == record_.progress.setbacks.end()) return {};
    return fmt::format("; its last review objects ({}), and `{} --note '...'` opens more work",
                       OneLine(review->second.detail), CommandFor("reject", entry_.id()));
  }

  std::optional<Status> ForChildren() const {
    const Strings open = OpenChildren(forest_, entry_);
    if (open.empty()) return std::nullopt;
    return Status{State::kWaiting,
                  fmt::format("for {} of its {} children", open.size(), record_.fan_out.size())};
  }

  std::optional<Status> ForDecisions() const {
    if (entry_.Staged().empty()) return std::nullopt;
    return Status{State::kWaiting, "for you to apply the decisions that the grill staged",
                  CommandFor("set-mode", entry_.id()) + " --from-staged"};
  }

  Status Parked(const std::string& reason) const {
    return {State::kParked, reason, CommandFor("resume", entry_.id())};
  }

  const Forest& forest_;
  const Entry& entry_;
  const Record& record_;
  const engine::Position& position_;
  const Manifest& manifest_;
};

}  // namespace

Status StatusOf(const Forest& forest, const Entry& entry, const Manifest& manifest) {
  return StatusRules(forest, entry, manifest).Decide();
}

bool LiftsByItself(const std::optional<engine::Stop>& stop) {
  return stop && stop::KindOf(*stop).lift == stop::Lift::kNextRun;
}

std::string CommandFor(const std::string& verb, const std::string& id) {
  const bool is_common = Has(Strings{"show", "run", "resume", "rm"}, verb);
  return fmt::format("bottega {}{} {}", is_common ? "" : "campaign ", verb, ShellQuoted(id));
}

Strings OpenChildren(const Forest& forest, const Entry& container) {
  Strings open;
  for (const std::string& id : container.record.fan_out) {
    const Entry* child = forest.Find(id);
    if (child == nullptr || !IsSettled(*child)) open.push_back(id);
  }
  return open;
}

std::string MismatchOf(const Forest& forest, const Entry& container) {
  if (const Strings missing = forest.MissingOf(container); !missing.empty()) {
    return fmt::format(
        "its child {} was deleted, moved or unlabelled by hand; take it back, or give it up with "
        "`bottega rm`",
        Summarize(missing));
  }
  const Strings strays = forest.StraysOf(container);
  if (strays.empty()) return {};
  return fmt::format("the child {} was added by hand; close it, or take it into the tree",
                     Summarize(strays));
}

Error NotThere(const Entry& entry, const Status& status, const std::string& wanted) {
  return Refused(fmt::format("{} is not {}: it is {} at {}", entry.id(), wanted,
                             sdk::NameOf(status.state), entry.record.step()),
                 status.hint.empty() ? CommandFor("status", entry.id()) : status.hint);
}

}  // namespace bottega::campaign
