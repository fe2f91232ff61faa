#include "core/campaign/parked.hpp"

#include <fmt/core.h>

#include "core/campaign/children.hpp"
#include "core/campaign/doors.hpp"
#include "core/campaign/node.hpp"
#include "core/campaign/settings.hpp"
#include "core/campaign/status.hpp"

namespace bottega::campaign {
namespace {

/// The step at which a parked node resumes. Empty: its current step.
std::string StepToResume(CampaignNode& node) {
  const engine::Position& position = node.position();
  const engine::Step* step = node.route().Find(position.step);
  if (step == nullptr) {
    const Strings& steps = node.board().manifest().StepsOf(node.route_kind());
    if (Has(steps, node.record().step())) return node.record().step();
    return node.record().is_container() ? node.board().manifest().StepAfterFanOut(node.route_kind())
                                        : steps.front();
  }
  if (!position.parked || !position.unfinished.empty() || step->is_final) return {};
  // The person may have fixed the work, so check it before starting an agent.
  std::string proof = engine::StepAt(node.record().step(), landing::kFirstStep);
  if (node.route().Find(proof) != nullptr) return proof;
  return stop::Takes(position.stop(), stop::Cure::kNewRound) ? MenderOf(*step) : "";
}

/// Puts back the bookkeeping as this clone last wrote it. Without that, a child starts over.
void Restore(Board& board, LockedEntry& entry) {
  if (!entry->issue.damage.empty()) {
    throw Refused(fmt::format("the bookkeeping of {} was edited: {}", entry->id(), entry->damage),
                  "remove the bookkeeping from " + entry->issue.url +
                      " (on a forge, delete that comment), then run this again");
  }
  const std::string parent = board.Read(&Forest::ParentOf, *entry);
  const bool is_child =
      board.Read([&](const Forest& all) { return all.ContainerOf(*entry) != nullptr; });
  const std::optional<sdk::Issue> written = board.store().LastWritten(entry->issue);
  entry.Restore(written ? ReadEntry(*written).record : Record{});
  if (entry->record.is_managed()) {
    entry.Log("its bookkeeping was put back");
    return entry.Save({.parent = written->parent, .add_blocked_by = written->blocked_by});
  }
  if (!is_child) {
    throw Refused(fmt::format("this clone has no copy of the bookkeeping of {}", entry->id()),
                  "take it through a door again: init, init-task or adopt");
  }
  board.reporter().Warning("this clone has no copy of its bookkeeping, so it starts over");
  Enter(board, entry, board.manifest().routes.leaf.front(), {.parent = parent});
}

/// Makes the container's children and its fan-out agree.
void GatherChildren(CampaignNode& node) {
  Board& board = node.board();
  const std::string& id = node.entry().id();
  for (const std::string& child : board.Read(&Forest::MissingOf, node.entry())) {
    board.store()
        .Lock(board.store().Load(child).id())
        .Save({.parent = id, .add_labels = {kListedLabel}});
  }
  board.store().ListBelow(id);
  const Strings strays = board.Read(&Forest::StraysOf, node.entry());
  if (strays.empty()) return;
  RequireAdoptable(board, strays);
  if (!node.record().is_container()) node.worktree().SetWorkAside();
  AdoptChildren(board, strays);
  std::ranges::copy(strays, std::back_inserter(node.bookkeeping().fan_out));
  node.locked().Log("took in " + Summarize(strays));
  node.Store(engine::Resumed{.step = board.manifest().StepAfterFanOut(node.route_kind())});
}

void RequireNotLanded(const Board& board, const Entry& entry) {
  const Record& record = entry.record;
  const bool has_landed = record.landed_in.empty() ? record.progress.position.finished.has_value()
                                                   : board.TargetHolds(entry, record.landed_in);
  if (has_landed) {
    throw Refused(entry.id() + " has landed, and dropping it would not take its work out",
                  "revert that work on its target");
  }
}

void WarnOfDependents(const Board& board, const Entry& dropped) {
  const Strings dependents = board.Read([&](const Forest& forest) {
    Strings open;
    for (const Entry& entry : forest.entries()) {
      if (!entry.issue.closed && Has(entry.issue.blocked_by, dropped.id()))
        open.push_back(entry.id());
    }
    return open;
  });
  if (dependents.empty()) return;
  board.reporter().Warning(fmt::format("{} came after {}, and will go on without it",
                                       Summarize(dependents), dropped.id()));
}

void DropOne(Board& board, LockedEntry entry, const std::string& note) {
  if (!entry->record.is_managed() || !entry->damage.empty()) Restore(board, entry);
  CampaignNode node(board, std::move(entry));
  node.locked().AddNote(note);
  node.worktree().Vacate();
  node.bookkeeping().dropped = true;
  node.locked().Log("dropped");
  node.Save({.closed = true});
  const std::optional<Proposed>& pull = node.progress().pull;
  if (pull && !node.position().finished)
    node.reporter().Warning("close its pull request, unless you have: " + pull->url);
}

}  // namespace

std::string Unpark(Board& board, const std::string& id, const std::string& note,
                   const AcceptanceAsked& accept) {
  const std::string own_id = RequireEntered(board, id).id();
  RereadSettingsAfterFloor(board, own_id);
  LockedEntry entry = board.store().Lock(own_id);
  if (entry->record.is_container()) board.store().ListBelow(own_id);
  const Status status = board.StatusOf(*entry);
  if (status.state != State::kParked) throw NotThere(*entry, status, "parked");
  if (!entry->record.is_managed() || !entry->damage.empty()) Restore(board, entry);
  if (IsSettled(*entry)) return "has its bookkeeping back";

  CampaignNode node(board, std::move(entry));
  const bool is_container = node.record().is_container();
  const std::optional<engine::Stop> stop = node.position().stop();
  const auto accepted = AcceptanceOf(accept, node.progress(), board.repository());
  if (accepted) node.Store(*accepted);
  node.locked().AddNote(note);
  // Accepted work resumes at its current step, unless it has a note or needs a new pull request.
  const bool needs_pull = stop::Takes(stop, stop::Cure::kNewPull);
  const std::string step = accepted && Trim(note).empty() && !needs_pull ? "" : StepToResume(node);
  if (needs_pull) node.Store(PullForgotten{});  // Found again if the person has reopened it.
  node.bookkeeping().dropped = false;
  node.bookkeeping().takes_in_target = !is_container && !accepted;
  if (is_container)
    node.Store(FeedbackDropped{});  // No piece was filed for it, so it must be read again.
  node.Store(BudgetsReset{});
  node.locked().Log("unparked");
  if (stop || !step.empty()) node.Store(engine::Resumed{.step = step});
  if (is_container || stop::Takes(stop, stop::Cure::kGatherChildren)) GatherChildren(node);
  node.Save(node.entry().issue.closed ? sdk::EditIssue{.closed = false} : sdk::EditIssue{});
  return "is unparked";
}

Strings Resume(Board& board, const std::string& id, const std::string& note,
               const AcceptanceAsked& accept) {
  const Entry entry = RequireEntered(board, id);
  if (entry.record.is_container()) board.store().ListBelow(entry.id());
  const Strings parked = board.Read([&](const Forest& forest) {
    if (StatusOf(forest, entry, board.manifest()).state == State::kParked)
      return Strings{entry.id()};
    std::vector<const Entry*> below = forest.Descendants(entry.id());
    std::erase_if(below, [](const Entry* one) {
      const auto stop = one->record.progress.position.stop();
      return !stop || one->issue.closed || LiftsByItself(stop);
    });
    return IdsOf(below);
  });
  if (!accept.names.empty() && parked != Strings{entry.id()})
    throw NotThere(entry, board.StatusOf(entry), "parked");
  for (const std::string& one : parked) Unpark(board, one, note, accept);
  if (parked.empty() && !Trim(note).empty()) LeaveNote(board.files().DirectoryOf(entry.id()), note);
  return parked;
}

std::string Drop(Board& board, const std::string& id, const std::string& note) {
  const Entry entry = RequireEntered(board, id);
  const Strings missing = board.Read(&Forest::MissingOf, entry);
  if (!missing.empty() && missing.size() < entry.record.fan_out.size() && !entry.issue.closed) {
    LockedEntry container = board.store().Lock(entry.id());
    std::erase_if(container.bookkeeping().fan_out,
                  [&](const auto& child) { return Has(missing, child); });
    container.Log("goes on without " + Summarize(missing));
    if (container->record.progress.position.parked) container.Apply(engine::Resumed{});
    container.Save();
    return "goes on without " + Summarize(missing);
  }

  RequireNotLanded(board, entry);
  const Strings ids = board.Read([&](const Forest& forest) {
    Strings open{entry.id()};
    for (const Entry* below : forest.Descendants(entry.id())) {
      if (!IsSettled(*below)) open.insert(open.begin(), below->id());
    }
    return open;
  });
  std::vector<LockedEntry> locked;
  for (const std::string& one : ids) locked.push_back(board.store().Lock(one));
  for (LockedEntry& one : locked) DropOne(board, std::move(one), note);
  WarnOfDependents(board, entry);
  return "is dropped; any work that it had is under " + RefsOf(entry.id());
}

}  // namespace bottega::campaign
