#include "core/campaign/gates.hpp"

#include <fmt/core.h>

#include "core/campaign/doors.hpp"
#include "core/campaign/growth.hpp"
#include "core/campaign/node.hpp"
#include "core/campaign/settings.hpp"
#include "core/campaign/status.hpp"
#include "core/system/hash.hpp"

namespace bottega::campaign {
namespace {

/// Refuses a node that is closed or parked, or has lost its bookkeeping.
CampaignNode OpenLive(Board& board, const std::string& id) {
  LockedEntry entry = board.store().Lock(RequireEntered(board, id).id());
  const Status status = board.StatusOf(*entry);
  if (status.state == State::kClosed || status.state == State::kParked)
    throw NotThere(*entry, status, "waiting for you");
  return {board, std::move(entry)};
}

void RequireFloors(CampaignNode& node, const engine::Step& step) {
  Strings floors = step.evidence;
  std::ranges::copy(step.floors, std::back_inserter(floors));
  for (const std::string& floor : floors) {
    const engine::Proof checked = node.node().Check(floor);
    if (checked.answer != engine::Answer::kPass) {
      throw Refused(fmt::format("{} does not pass its floor {}: {}", engine::StageOf(step.name),
                                floor, checked.detail),
                    CommandFor("status", node.entry().id()));
    }
    node.node().Record(checked);
  }
}

void RecordSplit(CampaignNode& node, const Completion& completion) {
  Bookkeeping& record = node.bookkeeping();
  RequireUtf8(completion.ruling + completion.authority, "the ruling");
  record.split_ruling = OneLine(completion.ruling);
  record.split_authority = OneLine(completion.authority);
  const bool is_ruled = !record.split_ruling.empty() && !record.split_authority.empty();
  if (record.entry_route == EntryRoute::kTask && !is_ruled) {
    throw Refused("a task is split only on a recorded ruling",
                  "add --ruling with the reason, and --authority with who decided it");
  }
  if (record.split_ruling.size() + record.split_authority.size() > kMaxRulingBytes)
    throw Refused(fmt::format("a ruling may take {} bytes", kMaxRulingBytes), "shorten it");
  node.locked().Log(fmt::format("task re-routed compound by {}: {}", record.split_authority,
                                record.split_ruling));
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

/// Files the note as a new piece: the existing pieces have landed, and cannot be sent back.
void OpenMoreWork(CampaignNode& root, const std::string& note) {
  constexpr std::size_t kTitleBytes = 72;
  const std::string text(Trim(Normalized(note)));
  const NewIssue piece =
      Checked({Clipped(OneLine(text.substr(0, text.find('\n'))), kTitleBytes),
               "The campaign's pull request was sent back with this note:\n\n" + text});
  RequireUnfinished(root);
  root.locked().AddNote(note);
  const std::string id =
      FileUnder(root, {.title = piece.title,
                       .body = piece.description,
                       .key = fmt::format("rejected/{}/{}/{}", root.entry().id(),
                                          root.record().fan_out.size(), Sha256(text))});
  root.Store(BudgetsReset{});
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

  const std::string subject = node.node().Subject();
  const std::string usual = board.manifest().StepAfter(completion.step, node.route_kind());
  node.locked().Log("a person completed " + completion.step);
  node.Store(engine::GateOpened{subject});
  if (splits || engine::PartOf(step->name) == kCompound) {
    node.Store(engine::Entered{splits ? completion.next : usual, {}, subject});
  } else if (const engine::Effect next = engine::Next(node.route(), node.position(), {subject});
             std::holds_alternative<engine::Entered>(next)) {
    node.Store(std::get<engine::Entered>(next));
  }
  node.Save();
}

std::string Approve(Board& board, const std::string& id) {
  const Entry entry = RequireEntered(board, id);
  if (!entry.record.at_gate) throw NotThere(entry, board.StatusOf(entry), "at a gate");
  Complete(board, id, {.step = entry.record.step()});
  return entry.record.step();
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
  const std::string code = board.manifest().CodeStep();
  std::string again = MenderOf(*step);
  const bool has_agent = !again.empty() && !node.route().Find(again)->roles.empty();
  if (!node.record().at_gate || (!has_agent && board.manifest().HoldsCodeAt(node.record().step())))
    again = code;
  node.locked().Log("a person rejected " + node.record().step());
  node.locked().AddNote(note);
  node.bookkeeping().rejected = node.progress().pull && !node.record().is_container();
  node.Store(BudgetsReset{});
  node.Store(engine::Resumed{.step = again});
  node.Save();
}

}  // namespace bottega::campaign
