#include "core/campaign/gates.hpp"

#include <fmt/core.h>

#include "core/campaign/children.hpp"
#include "core/campaign/doors.hpp"
#include "core/campaign/growth.hpp"
#include "core/campaign/node.hpp"
#include "core/campaign/settings.hpp"
#include "core/campaign/status.hpp"
#include "core/system/hash.hpp"

namespace bottega::campaign {
namespace {

Error NotThere(const Entry& entry, const Status& status, const std::string& wanted) {
  return Refused(fmt::format("{} is not {}: it is {} at {}", entry.id(), wanted,
                             sdk::NameOf(status.state), entry.record.step()),
                 status.hint.empty() ? CommandFor("status", entry.id()) : status.hint);
}

/// Refuses a node that is closed or parked, or has lost its bookkeeping.
CampaignNode OpenLive(Board& board, const std::string& id) {
  NodeLock lock = board.files().Lock(RequireEntered(board, id).id());
  Entry entry = board.Fetch(id);
  const Status status = board.StatusOf(entry);
  if (status.state == State::kClosed || status.state == State::kParked)
    throw NotThere(entry, status, "waiting for you");
  return {board, std::move(entry), std::move(lock)};
}

void AddNote(Record& record, const std::string& note, EpochSeconds now) {
  const std::optional<Noted> noted = NoteFor(record.progress, note);
  if (!noted) return;
  if (Join(record.progress.notes, "").size() + noted->text.size() > kMaxNotesBytes) {
    throw Refused(fmt::format("a node's notes may take {} bytes in all", kMaxNotesBytes),
                  "say the rest in a comment on its issue, which agents are shown too");
  }
  record.Apply(*noted, now);
}

void RequireFloors(CampaignNode& node, const engine::Step& step) {
  Strings floors = step.evidence;
  std::ranges::copy(step.floors, std::back_inserter(floors));
  for (const std::string& floor : floors) {
    const engine::Proof checked = node.Check(floor);
    if (checked.answer != engine::Answer::kPass) {
      throw Refused(fmt::format("{} does not pass its floor {}: {}", engine::StageOf(step.name),
                                floor, checked.detail),
                    CommandFor("status", node.entry().id()));
    }
    node.Record(checked);
  }
}

void RecordSplit(CampaignNode& node, const Completion& completion) {
  Record& record = node.record();
  RequireUtf8(completion.ruling + completion.authority, "the ruling");
  record.split_ruling = OneLine(completion.ruling);
  record.split_authority = OneLine(completion.authority);
  const bool is_ruled = !record.split_ruling.empty() && !record.split_authority.empty();
  if (record.entry_route == Door::kTask && !is_ruled) {
    throw Refused("a task is split only on a recorded ruling",
                  "add --ruling with the reason, and --authority with who decided it");
  }
  if (record.split_ruling.size() + record.split_authority.size() > kMaxRulingBytes)
    throw Refused(fmt::format("a ruling may take {} bytes", kMaxRulingBytes), "shorten it");
  record.Log(
      fmt::format("task re-routed compound by {}: {}", record.split_authority, record.split_ruling),
      node.board().now());
}

/// Whether `completion` sends the node down the compound route. Refuses any other detour.
bool Splits(CampaignNode& node, const Completion& completion) {
  const Manifest& manifest = node.board().manifest();
  const std::string usual = manifest.StepAfter(completion.step, node.route_kind());
  if (completion.next.empty() || completion.next == usual) return false;
  const bool may_split =
      node.route_kind() == RouteKind::kLeaf && manifest.steps.at(completion.step).splits;
  const std::string split =
      may_split ? manifest.StepAfter(completion.step, RouteKind::kCompound) : "";
  if (completion.next == split) return true;
  throw Refused(fmt::format("{} cannot follow {}", completion.next, completion.step),
                may_split ? "to split it, give --next " + split : "leave out --next");
}

std::string MenderOf(const engine::Step& step) {
  const auto edge = std::ranges::find(step.edges, engine::kNeedsWork, &engine::Edge::on);
  return edge == step.edges.end() ? "" : edge->to;
}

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

/// The campaign's pieces have landed, so what a person misses is a piece more.
void OpenMoreWork(CampaignNode& root, const std::string& note) {
  constexpr std::size_t kTitleBytes = 72;
  const std::string text(Trim(Normalized(note)));
  const NewIssue piece =
      Checked({Clipped(OneLine(text.substr(0, text.find('\n'))), kTitleBytes),
               "The campaign's pull request was sent back with this note:\n\n" + text});
  RequireUnfinished(root);
  AddNote(root.record(), note, root.board().now());
  const std::string id =
      FileUnder(root, {.title = piece.title,
                       .body = piece.description,
                       .key = fmt::format("rejected/{}/{}/{}", root.entry().id(),
                                          root.record().fan_out.size(), Sha256(text))});
  root.record().progress.position.spent.clear();
  AwaitChildrenAgain(root);
  root.reporter().Progress("filed " + id + " for that");
}

}  // namespace

void Complete(Board& board, const std::string& id, const Completion& completion) {
  SettleSettings(board, RequireEntered(board, id).id());
  CampaignNode node = OpenLive(board, id);
  const Entry& entry = node.entry();
  const engine::Step* step = node.route().Find(node.position().step);
  if (entry.record.step() != completion.step || step == nullptr)
    throw NotThere(entry, board.StatusOf(entry), "at " + completion.step);
  const bool splits = Splits(node, completion);
  if (!splits && !step->gate) {
    throw Refused(completion.step + " has no gate: its floors settle it, and nobody's word",
                  CommandFor("run", entry.id()));
  }
  if (step->gate && !entry.record.at_gate)
    throw Refused(completion.step + " has not reached its gate", CommandFor("run", entry.id()));
  if (splits) RecordSplit(node, completion);
  RequireFloors(node, *step);

  const std::string subject = node.Subject();
  const std::string usual = board.manifest().StepAfter(completion.step, node.route_kind());
  node.record().Log("a person completed " + completion.step, board.now());
  node.Store(engine::GateOpened{subject});
  if (splits || engine::PartOf(step->name) == kCompound) {
    node.Store(engine::Entered{splits ? completion.next : usual, {}, subject});
  } else if (const engine::Effect next = engine::Next(node.route(), node.position(), {subject});
             std::holds_alternative<engine::Entered>(next)) {
    node.Store(std::get<engine::Entered>(next));
  }
  node.Save();
}

void Reject(Board& board, const std::string& id, const std::string& note) {
  if (Trim(note).empty()) throw BadUsage("the note is empty", "say what must change");
  CampaignNode node = OpenLive(board, id);
  const engine::Step* step = node.route().Find(node.position().step);
  const Status status = board.StatusOf(node.entry());
  const bool awaits_merge =
      status.state == State::kWaiting && node.progress().pull && !status.hint.empty();
  if (awaits_merge && node.record().is_container()) return OpenMoreWork(node, note);
  if (step == nullptr || (!node.record().at_gate && !awaits_merge))
    throw NotThere(node.entry(), status, "at a gate");
  const std::string code = board.manifest().StepMaking(Product::kCode, RouteKind::kLeaf);
  std::string again = MenderOf(*step);
  const bool has_agent = !again.empty() && !node.route().Find(again)->roles.empty();
  if (!node.record().at_gate || (!has_agent && board.manifest().HoldsCodeAt(node.record().step())))
    again = code;
  node.record().Log("a person rejected " + node.record().step(), board.now());
  AddNote(node.record(), note, board.now());
  node.record().rejected = node.progress().pull && !node.record().is_container();
  node.record().progress.position.spent.clear();
  node.Store(engine::Resumed{.step = again});
  node.Save();
}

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
