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

/// With the target as the remote names it.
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

/// Puts the decisions on the record. A decision that is made is no longer staged.
sdk::EditIssue Decide(Board& board, Entry& entry, const Decisions& decisions) {
  sdk::EditIssue edit;
  Strings made;
  const auto decide = [&](auto& kept, const auto& given, const char* staged) {
    if (!given) return;
    kept = given;
    made.push_back(sdk::NameOf(*given));
    if (entry.issue.fields.contains(staged)) edit.fields[staged] = "";
  };
  decide(entry.record.autonomy, decisions.autonomy, kStagedAutonomy);
  decide(entry.record.delivery, decisions.delivery, kStagedDelivery);
  if (!decisions.target.empty()) {
    entry.record.target = decisions.target;
    made.push_back("onto " + decisions.target);
    if (entry.issue.fields.contains(kStagedTarget)) edit.fields[kStagedTarget] = "";
  }
  if (!made.empty()) entry.record.Log("mode set: " + Join(made, ", "), board.now());
  return edit;
}

Strings OpenChildrenOf(Board& board, const Entry& entry) {
  board.ListBelow(entry.id());
  return board.Read([&](const Forest& forest) { return forest.StraysOf(entry); });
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

/// Refuses a change that work under way could not follow. Gives the locks of those that it touches.
std::vector<NodeLock> LockForChange(Board& board, const Entry& entry, const Decisions& decisions) {
  const Mode mode = board.ModeOf(entry);
  const bool moves = !decisions.target.empty() && decisions.target != board.TargetOf(mode);
  const bool redelivers = decisions.delivery.value_or(mode.delivery) != mode.delivery;
  std::vector<NodeLock> locks;
  if (!moves && !redelivers) return locks;
  const Strings ids = board.Read([&](const Forest& all) { return IdsOf(all.Subtree(entry.id())); });
  for (const std::string& id : ids) {
    if (id != entry.id() && !IsSettled(board.Get(id))) locks.push_back(board.files().Lock(id));
    const Entry below = board.Fresh(id);
    if (below.record.dropped) continue;
    if (moves && HasCode(board.manifest(), below.record)) {
      throw Refused(fmt::format("{} has code that was cut from {}, and must land back there", id,
                                below.record.cut_from),
                    "keep the target, or drop that work: " + CommandFor("drop", id));
    }
    if (redelivers && IsBeingDelivered(board, below))
      throw Refused(id + " is being delivered", "change the delivery once that has landed");
  }
  return locks;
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
  const Entry parent = tidy.parent.empty() ? Entry() : board.Fetch(tidy.parent);
  return board.File({.title = tidy.title, .body = tidy.description, .parent = parent.id()}).id();
}

void Init(Board& board, const std::string& id, const std::string& brief,
          const Decisions& decisions) {
  const std::string text = CheckedDocument(brief, "the brief");
  auto [lock, entry] = LockOutside(board, id);
  if (const Strings children = OpenChildrenOf(board, entry); !children.empty()) {
    throw Refused(fmt::format("{} is split already, into {}", entry.id(), Summarize(children)),
                  CommandFor("adopt", entry.id()));
  }
  board.tracker().PutDocument(entry.id(), kBriefDocument, text);
  entry.record.entry_route = Door::kCampaign;
  entry.record.Log("came through the campaign door", board.now());
  Enter(board, entry, board.manifest().routes.root.front(), Decide(board, entry, decisions));
}

std::string Start(Board& board, const std::string& title, const std::string& brief,
                  const Decisions& decisions) {
  CheckedDocument(brief, "the brief");
  const Decisions checked = CheckedDecisions(board, decisions);
  std::string id = Add(board, {.title = title});
  Init(board, id, brief, checked);
  return id;
}

void InitTask(Board& board, const std::string& id, const TaskDoor& door) {
  RequireUtf8(door.ruling, "the ruling");
  const std::string ruling =
      OneLine(Trim(door.ruling).empty() ? board.manifest().standing_ruling : door.ruling);
  if (!door.prp && (ruling.empty() || ruling.size() > kMaxRulingBytes)) {
    throw Refused(fmt::format("a waiver needs a ruling of 1 to {} bytes", kMaxRulingBytes),
                  "give --ruling, or set \"standing_ruling\" in the manifest");
  }
  const std::string prp = door.prp ? CheckedDocument(*door.prp, "the PRP") : "";
  auto [lock, entry] = LockOutside(board, id);
  Record& record = entry.record;
  record.Log("came through the task door", board.now());
  sdk::EditIssue edit = Decide(board, entry, CheckedDecisions(board, door.decisions));
  if (door.prp) {
    board.tracker().PutDocument(entry.id(), kPrpDocument, prp);
  } else {
    record.prp_waived = ruling;
    edit.add_labels = {kWaivedLabel};
  }
  record.entry_route = Door::kTask;
  record.discovered_from = door.discovered_from;
  record.discovered_in = door.discovered_in;
  Enter(board, entry, board.manifest().routes.leaf.front(), edit);
}

// The lock goes by the tracker's own id, and another door may take the issue before it is held.
std::pair<NodeLock, Entry> LockOutside(Board& board, const std::string& id) {
  NodeLock lock = board.files().Lock(RequireOutside(board, id).id());
  return {std::move(lock), RequireOutside(board, id)};
}

void Adopt(Board& board, const std::string& id) {
  auto [lock, entry] = LockOutside(board, id);
  Record& record = entry.record;
  record.fan_out = OpenChildrenOf(board, entry);
  RequireAdoptable(board, record.fan_out);
  AdoptChildren(board, record.fan_out);
  record.adopted = IsoTime(board.now());
  record.Log("adopted: it came through no door", board.now());
  Enter(board, entry,
        record.is_container() ? StepAfterFanOut(board.manifest(), RouteKind::kRoot)
                              : board.manifest().routes.root.front());
}

Mode SetMode(Board& board, const std::string& id, Decisions decisions, bool from_staged) {
  const NodeLock lock = board.files().Lock(RequireEntered(board, id).id());
  Entry entry = board.Fetch(id);
  if (!entry.record.is_managed() || !entry.damage.empty())
    throw Refused(entry.id() + " has lost its bookkeeping", CommandFor("unpark", entry.id()));
  const std::string root = board.Read([&](const Forest& all) { return all.RootOf(entry).id(); });
  if (!decisions.target.empty() && root != entry.id()) {
    throw Refused("a tree has one target, which its root holds",
                  CommandFor("set-mode", root) + " --target " + ShellQuoted(decisions.target));
  }
  if (from_staged && !decisions.autonomy) decisions.autonomy = entry.Staged().autonomy;
  if (from_staged && !decisions.delivery) decisions.delivery = entry.Staged().delivery;
  if (from_staged && decisions.target.empty()) decisions.target = entry.Staged().target;
  decisions = CheckedDecisions(board, decisions);
  const std::vector<NodeLock> locks = LockForChange(board, entry, decisions);
  board.Save(entry, Decide(board, entry, decisions));
  return board.ModeOf(entry);
}

Entry RequireEntered(Board& board, const std::string& id) {
  board.Relist();
  Entry entry = board.Fetch(id);
  if (board.Read([&](const Forest& forest) { return forest.HasEntered(entry); })) return entry;
  throw Refused(fmt::format("{} is in no managed tree: it has come through no door", entry.id()),
                fmt::format("for one task: {} --waive-prp; for a campaign: {} --brief FILE; for "
                            "work that is under way: {}",
                            CommandFor("init-task", entry.id()), CommandFor("init", entry.id()),
                            CommandFor("adopt", entry.id())));
}

Entry RequireOutside(Board& board, const std::string& id) {
  Entry entry = board.Fetch(id);
  if (!entry.damage.empty()) {
    throw Refused(fmt::format("the bookkeeping of {} was edited: {}", entry.id(), entry.damage),
                  "put it back, or delete it");
  }
  if (entry.record.is_managed())
    throw Refused(entry.id() + " is in the pipeline already", CommandFor("status", entry.id()));
  if (entry.issue.closed) throw Refused(entry.id() + " is closed", "reopen it first");
  if (entry.issue.parent.empty()) return entry;
  const Entry parent = board.Fetch(entry.issue.parent);
  if (!parent.record.is_container() || parent.issue.closed) return entry;
  throw Refused(fmt::format("{} is a child of the container {}", entry.id(), parent.id()),
                fmt::format("take it into that tree: bottega campaign add --issue {} --parent {}",
                            ShellQuoted(entry.id()), ShellQuoted(parent.id())));
}

}  // namespace bottega::campaign
