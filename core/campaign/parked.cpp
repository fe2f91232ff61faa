#include "core/campaign/parked.hpp"

#include <fmt/core.h>

#include "core/campaign/children.hpp"
#include "core/campaign/deciding.hpp"
#include "core/campaign/doors.hpp"
#include "core/campaign/growth.hpp"
#include "core/campaign/node.hpp"
#include "core/campaign/settings.hpp"
#include "core/campaign/status.hpp"

namespace bottega::campaign {
namespace {

/// Where a parked node goes on. Empty: where it stands.
std::string StepToResume(CampaignNode& node) {
  const engine::Position& position = node.position();
  const engine::Step* step = node.route().Find(position.step);
  if (step == nullptr) {
    const Strings& steps = node.board().manifest().StepsOf(node.route_kind());
    if (Has(steps, node.record().step())) return node.record().step();
    return node.record().is_container()
               ? StepAfterFanOut(node.board().manifest(), node.route_kind())
               : steps.front();
  }
  if (!position.parked || !position.unfinished.empty() || landing::IsAfterMerge(position.step))
    return {};
  // The person may have mended it, so it is proved before any agent is sent.
  std::string proof = engine::StepAt(node.record().step(), landing::kFirstStep);
  if (node.route().Find(proof) != nullptr) return proof;
  return position.parked->stop.reason == kAttemptsExhausted ? MenderOf(*step) : "";
}

/// Puts back the bookkeeping as this clone last wrote it. Without that, a child starts over.
void Restore(Board& board, Entry& entry) {
  if (!entry.issue.damage.empty()) {
    throw Refused(fmt::format("the bookkeeping of {} was edited: {}", entry.id(), entry.damage),
                  "remove the bookkeeping from " + entry.issue.url +
                      " (on a forge, delete that comment), then run this again");
  }
  const std::string parent = board.Read([&](const Forest& all) { return all.ParentOf(entry); });
  const bool is_child =
      board.Read([&](const Forest& all) { return all.ContainerOf(entry) != nullptr; });
  const std::optional<sdk::Issue> written = board.LastWritten(entry.id());
  entry.damage.clear();
  entry.record = written ? ReadEntry(*written).record : Record{};
  if (entry.record.is_managed()) {
    entry.record.Log("its bookkeeping was put back", board.now());
    return board.Save(entry, {.parent = written->parent, .add_blocked_by = written->blocked_by});
  }
  if (!is_child) {
    throw Refused(fmt::format("this clone has no copy of the bookkeeping of {}", entry.id()),
                  "take it through a door again: init, init-task or adopt");
  }
  board.reporter().Warning("this clone has no copy of its bookkeeping, so it starts over");
  Enter(board, entry, board.manifest().routes.leaf.front(), {.parent = parent});
}

/// Makes the container's children and its fan-out agree.
void GatherChildren(CampaignNode& node) {
  Board& board = node.board();
  const std::string& id = node.entry().id();
  for (const std::string& child :
       board.Read([&](const Forest& forest) { return forest.MissingOf(node.entry()); })) {
    Entry missing = board.Fetch(child);
    board.Save(missing, {.parent = id, .add_labels = {kListedLabel}});
  }
  board.ListBelow(id);
  const Strings strays = board.Read([&](const Forest& all) { return all.StraysOf(node.entry()); });
  if (strays.empty()) return;
  RequireAdoptable(board, strays);
  AdoptChildren(board, strays);
  std::ranges::copy(strays, std::back_inserter(node.record().fan_out));
  node.record().Log("took in " + Summarize(strays), board.now());
  node.Store(engine::Resumed{.step = StepAfterFanOut(board.manifest(), node.route_kind())});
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

void DropOne(Board& board, const std::string& id, const std::string& note, NodeLock lock) {
  Entry entry = board.Fresh(id);
  if (!entry.record.is_managed() || !entry.damage.empty()) Restore(board, entry);
  CampaignNode node(board, entry, std::move(lock));
  AddNote(node.record(), note, board.now());
  node.Vacate();
  node.record().dropped = true;
  node.record().Log("dropped", board.now());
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
  NodeLock lock = board.files().Lock(own_id);
  Entry entry = board.Fetch(id);
  if (entry.record.is_container()) board.ListBelow(entry.id());
  const Status status = board.StatusOf(entry);
  if (status.state != State::kParked) throw NotThere(entry, status, "parked");
  if (!entry.record.is_managed() || !entry.damage.empty()) Restore(board, entry);
  if (IsSettled(entry)) return "has its bookkeeping back";

  CampaignNode node(board, entry, std::move(lock));
  Record& record = node.record();
  const auto accepted = AcceptanceOf(accept, node.progress(), board.repository());
  if (accepted) node.Store(*accepted);
  AddNote(record, note, board.now());
  // The findings may be all that stood in the way.
  const std::string step = accepted && Trim(note).empty() ? "" : StepToResume(node);
  const std::string reason = node.position().parked ? node.position().parked->stop.reason : "";
  if (reason == kPullClosed)
    record.progress.pull.reset();  // It is found again if the person has reopened it.
  record.dropped = false;
  record.takes_in_target = !record.is_container() && !accepted;
  if (record.is_container())
    record.progress.feedback = {};  // No piece was filed for it, so it is still open.
  record.progress.position.spent.clear();
  record.Log("unparked", board.now());
  if (node.position().parked || !step.empty()) node.Store(engine::Resumed{.step = step});
  if (reason == kStrayChildren) node.worktree().SetWorkAside();
  if (reason == kStrayChildren || record.is_container()) GatherChildren(node);
  node.Save(entry.issue.closed ? sdk::EditIssue{.closed = false} : sdk::EditIssue{});
  return "is unparked";
}

std::string Drop(Board& board, const std::string& id, const std::string& note) {
  Entry entry = RequireEntered(board, id);
  const Strings missing = board.Read([&](const Forest& all) { return all.MissingOf(entry); });
  if (!missing.empty() && missing.size() < entry.record.fan_out.size() && !entry.issue.closed) {
    const NodeLock lock = board.files().Lock(entry.id());
    entry = board.Fresh(entry.id());
    std::erase_if(entry.record.fan_out, [&](const auto& child) { return Has(missing, child); });
    entry.record.Log("goes on without " + Summarize(missing), board.now());
    if (entry.record.progress.position.parked) entry.record.Apply(engine::Resumed{}, board.now());
    board.Save(entry);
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
  std::vector<NodeLock> locks;
  for (const std::string& one : ids) locks.push_back(board.files().Lock(one));
  for (std::size_t n = 0; n < ids.size(); ++n) DropOne(board, ids[n], note, std::move(locks[n]));
  WarnOfDependents(board, entry);
  return "is dropped; any work that it had is under " + RefsOf(entry.id());
}

}  // namespace bottega::campaign
