#include "core/campaign/doors.hpp"

#include <fmt/core.h>

#include "core/campaign/children.hpp"
#include "core/campaign/status.hpp"
#include "core/git/base.hpp"
#include "core/git/remote.hpp"

namespace bottega::campaign {
namespace {

std::string CheckedDocument(const std::string& text, const std::string& name) {
  std::string tidy(Trim(Normalized(text)));
  if (tidy.empty()) throw Refused(name + " is empty", "say what is wanted, and why");
  return tidy + "\n";
}

/// Resolves the target to its name on the remote. Refuses a target that the remote lacks.
Decisions CheckedDecisions(Board& board, Decisions decisions) {
  if (decisions.target.empty()) return decisions;
  const git::Repository& repository = board.repository();
  if (!git::IsBranchName(repository.git(), decisions.target))
    throw Refused(fmt::format("\"{}\" is not a branch name", decisions.target));
  decisions.target = git::ChooseBase(repository, decisions.target);
  const std::string remote = git::BaseRemote(repository.git());
  if (git::TipOnRemote(repository, remote, decisions.target)) return decisions;
  const std::string refspec =
      fmt::format("{}/{}:refs/heads/{}", remote, board.trunk(), decisions.target);
  throw Refused(fmt::format("{} has no branch {}, and bottega never makes a campaign's branch",
                            remote, decisions.target),
                "push it first: " + ShellLine({"git", "push", remote, refspec}));
}

/// Records the decisions. Returns the edit that clears the staged values which they replace.
sdk::EditIssue Decide(LockedEntry& entry, const Decisions& decisions) {
  sdk::EditIssue edit;
  Strings made;
  const auto decide = [&](auto& kept, const auto& given, const char* staged) {
    if (!given) return;
    kept = given;
    made.push_back(sdk::NameOf(*given));
    if (entry->issue.fields.contains(staged)) edit.fields[staged] = "";
  };
  decide(entry.bookkeeping().autonomy, decisions.autonomy, kStagedAutonomy);
  decide(entry.bookkeeping().delivery, decisions.delivery, kStagedDelivery);
  if (!decisions.target.empty()) {
    entry.bookkeeping().target = decisions.target;
    made.push_back("onto " + decisions.target);
    if (entry->issue.fields.contains(kStagedTarget)) edit.fields[kStagedTarget] = "";
  }
  if (!made.empty()) entry.Log("mode set: " + Join(made, ", "));
  return edit;
}

Strings OpenChildrenOf(Board& board, const Entry& entry) {
  board.store().ListBelow(entry.id());
  return board.Read(&Forest::StraysOf, entry);
}

bool HasCode(const Manifest& manifest, const Record& record) {
  return std::ranges::any_of(record.progress.last_runs, [&](const auto& run) {
    return manifest.steps.contains(run.first) &&
           manifest.steps.at(run.first).product == Product::kCode;
  });
}

bool IsBeingDelivered(const Board& board, const Entry& entry) {
  const Progress& progress = entry.record.progress;
  if (entry.record.is_container() || IsSettled(entry)) return false;
  return progress.pull || (progress.push && board.TargetHolds(entry, progress.push->commit));
}

/// Locks the open nodes below `entry` if the target or the delivery changes. Refuses a change that
/// work under way could not follow.
std::vector<LockedEntry> LockForChange(Board& board, const Entry& entry,
                                       const Decisions& decisions) {
  const Mode mode = board.ModeOf(entry);
  const bool moves = !decisions.target.empty() && decisions.target != board.TargetOf(mode);
  const bool redelivers = decisions.delivery.value_or(mode.delivery) != mode.delivery;
  std::vector<LockedEntry> locks;
  if (!moves && !redelivers) return locks;
  const Strings ids = board.Read([&](const Forest& all) { return IdsOf(all.Subtree(entry.id())); });
  for (const std::string& id : ids) {
    if (id != entry.id() && !IsSettled(board.store().Cached(id)))
      locks.push_back(board.store().Lock(id));
    const Entry below = board.store().Revalidate(id);
    if (below.record.dropped) continue;
    if (moves && HasCode(board.manifest(), below.record)) {
      throw Refused(fmt::format("{} has code that was cut from {}, and must land back there", id,
                                below.record.cut_from),
                    "keep the target, or drop that work: " + CommandFor("rm", id));
    }
    if (redelivers && IsBeingDelivered(board, below))
      throw Refused(id + " is being delivered", "change the delivery once that has landed");
  }
  return locks;
}

/// Unparks a node that its mode had stopped, so that the next run checks the new mode.
bool LiftIfStoppedByMode(LockedEntry& entry) {
  const bool is_stopped = stop::Takes(entry->record.progress.position.stop(), stop::Cure::kSetMode);
  if (is_stopped) entry.Apply(engine::Resumed{});
  return is_stopped;
}

}  // namespace

NewIssue Checked(NewIssue issue) {
  issue.title = CheckedTitle(issue.title);
  RequireUtf8(issue.description, "the description");
  issue.description = Trim(Normalized(issue.description));
  if (issue.description.size() <= kMaxDescriptionBytes) return issue;
  throw Refused(fmt::format("the description is over {} bytes long", kMaxDescriptionBytes),
                "give a text of that length as a brief or a PRP");
}

std::string Add(Board& board, const NewIssue& issue) {
  const NewIssue tidy = Checked(issue);
  const Entry parent = tidy.parent.empty() ? Entry() : board.store().Load(tidy.parent);
  return board.store()
      .File({.title = tidy.title, .body = tidy.description, .parent = parent.id()})
      .id();
}

void Init(Board& board, const std::string& id, const std::string& brief,
          const Decisions& decisions) {
  const std::string text = CheckedDocument(brief, "the brief");
  LockedEntry entry = LockOutside(board, id);
  if (const Strings children = OpenChildrenOf(board, *entry); !children.empty()) {
    throw Refused(fmt::format("{} is split already, into {}", entry->id(), Summarize(children)),
                  CommandFor("adopt", entry->id()));
  }
  board.tracker().PutDocument(entry->id(), kBriefDocument, text);
  entry.bookkeeping().entry_route = EntryRoute::kCampaign;
  entry.Log("came through the campaign door");
  Enter(board, entry, board.manifest().routes.root.front(), Decide(entry, decisions));
}

std::string Start(Board& board, const std::string& title, const std::string& brief,
                  const Decisions& decisions) {
  CheckedDocument(brief, "the brief");
  const Decisions checked = CheckedDecisions(board, decisions);
  std::string id = Add(board, {.title = title});
  Init(board, id, brief, checked);
  return id;
}

void InitTask(Board& board, const std::string& id, const TaskEntry& door) {
  RequireUtf8(door.ruling, "the ruling");
  const std::string ruling =
      OneLine(Trim(door.ruling).empty() ? board.manifest().standing_ruling : door.ruling);
  if (!door.prp && (ruling.empty() || ruling.size() > kMaxRulingBytes)) {
    throw Refused(fmt::format("a waiver needs a ruling of 1 to {} bytes", kMaxRulingBytes),
                  "give --ruling, or set \"standing_ruling\" in the manifest");
  }
  const std::string prp = door.prp ? CheckedDocument(*door.prp, "the PRP") : "";
  LockedEntry entry = LockOutside(board, id);
  Bookkeeping& record = entry.bookkeeping();
  entry.Log("came through the task door");
  sdk::EditIssue edit = Decide(entry, CheckedDecisions(board, door.decisions));
  if (door.prp) {
    board.tracker().PutDocument(entry->id(), kPrpDocument, prp);
  } else {
    record.prp_waived = ruling;
    edit.add_labels = {kWaivedLabel};
  }
  record.entry_route = EntryRoute::kTask;
  record.discovered_from = door.discovered_from;
  record.discovered_in = door.discovered_in;
  Enter(board, entry, board.manifest().routes.leaf.front(), edit);
}

// Checks twice: first to get the tracker's id for the lock, then in case another command won.
LockedEntry LockOutside(Board& board, const std::string& id) {
  LockedEntry entry = board.store().Lock(RequireOutside(board, id).id());
  RequireOutside(board, id);
  return entry;
}

void Adopt(Board& board, const std::string& id) {
  LockedEntry entry = LockOutside(board, id);
  Bookkeeping& record = entry.bookkeeping();
  record.fan_out = OpenChildrenOf(board, *entry);
  RequireAdoptable(board, record.fan_out);
  AdoptChildren(board, record.fan_out);
  if (!record.is_container()) record.entry_route = EntryRoute::kTask;
  record.adopted = IsoTime(board.now());
  entry.Log("adopted: it came through no door");
  Enter(board, entry,
        record.is_container() ? board.manifest().StepAfterFanOut(RouteKind::kRoot)
                              : board.manifest().routes.leaf.front());
}

Mode SetMode(Board& board, const std::string& id, Decisions decisions, bool from_staged) {
  LockedEntry entry = board.store().Lock(RequireEntered(board, id).id());
  if (!entry->record.is_managed() || !entry->damage.empty())
    throw Refused(entry->id() + " has lost its bookkeeping", CommandFor("resume", entry->id()));
  const std::string root = board.Read([&](const Forest& all) { return all.RootOf(*entry).id(); });
  if (!decisions.target.empty() && root != entry->id()) {
    throw Refused("a tree has one target, which its root holds",
                  CommandFor("set-mode", root) + " --target " + ShellQuoted(decisions.target));
  }
  if (from_staged && !decisions.autonomy) decisions.autonomy = entry->Staged().autonomy;
  if (from_staged && !decisions.delivery) decisions.delivery = entry->Staged().delivery;
  if (from_staged && decisions.target.empty()) decisions.target = entry->Staged().target;
  decisions = CheckedDecisions(board, decisions);
  std::vector<LockedEntry> below = LockForChange(board, *entry, decisions);
  LiftIfStoppedByMode(entry);
  entry.Save(Decide(entry, decisions));
  for (LockedEntry& one : below) {
    if (LiftIfStoppedByMode(one)) one.Save();
  }
  return board.ModeOf(*entry);
}

Entry RequireEntered(Board& board, const std::string& id) {
  board.store().Relist();
  Entry entry = board.store().Load(id);
  if (board.Read(&Forest::HasEntered, entry)) return entry;
  throw Refused(fmt::format("{} is in no managed tree: it has come through no door", entry.id()),
                fmt::format("for one task: {} --waive-prp; for a campaign: {} --brief FILE; for "
                            "work that is under way: {}",
                            CommandFor("init-task", entry.id()), CommandFor("init", entry.id()),
                            CommandFor("adopt", entry.id())));
}

Entry RequireOutside(Board& board, const std::string& id) {
  Entry entry = board.store().Load(id);
  if (!entry.damage.empty()) {
    throw Refused(fmt::format("the bookkeeping of {} was edited: {}", entry.id(), entry.damage),
                  "put it back, or delete it");
  }
  if (entry.record.is_managed())
    throw Refused(entry.id() + " is in the pipeline already", CommandFor("status", entry.id()));
  if (entry.issue.closed) throw Refused(entry.id() + " is closed", "reopen it first");
  if (entry.issue.parent.empty()) return entry;
  const Entry parent = board.store().Load(entry.issue.parent);
  if (!parent.record.is_container() || parent.issue.closed) return entry;
  throw Refused(fmt::format("{} is a child of the container {}", entry.id(), parent.id()),
                fmt::format("take it into that tree: bottega campaign add --issue {} --parent {}",
                            ShellQuoted(entry.id()), ShellQuoted(parent.id())));
}

}  // namespace bottega::campaign
