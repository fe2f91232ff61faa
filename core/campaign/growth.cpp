#include "core/campaign/growth.hpp"

#include <set>

#include <fmt/format.h>

#include "core/campaign/children.hpp"

namespace bottega::campaign {
namespace {

/// The issue `id`, and every issue that must close before it can.
std::set<std::string> AllAwaitedBy(const Forest& forest, const std::string& id) {
  std::set<std::string> awaited;
  for (Strings unseen{id}; !unseen.empty();) {
    const std::string next = std::move(unseen.back());
    unseen.pop_back();
    const Entry* entry = forest.Find(next);
    if (!awaited.insert(next).second || entry == nullptr || entry->issue.closed) continue;
    std::ranges::copy(entry->record.fan_out, std::back_inserter(unseen));
    std::ranges::copy(entry->issue.blocked_by, std::back_inserter(unseen));
    for (const Entry* above : forest.Ancestors(*entry))
      std::ranges::copy(above->issue.blocked_by, std::back_inserter(unseen));
  }
  return awaited;
}

/// The tracker's ids for `typed`. Refuses an issue that itself waits for one of `waiters`.
Strings CheckedOrder(Board& board, const Strings& typed, const Strings& waiters) {
  Strings ids;
  for (const std::string& one : typed) {
    const std::string id = board.store().Load(one).id();
    const auto awaited = board.Read(AllAwaitedBy, id);
    for (const std::string& waiter : waiters) {
      if (!awaited.contains(waiter)) continue;
      throw Refused(
          fmt::format("--after {} makes a cycle: {} cannot close before this work does", id, id),
          "leave it out, or name a piece that does not wait for " + waiter);
    }
    if (!Has(ids, id)) ids.push_back(id);
  }
  return ids;
}

void AddToFanOut(CampaignNode& container, const std::string& id) {
  if (Has(container.record().fan_out, id)) return;
  container.bookkeeping().fan_out.push_back(id);
  container.locked().Log("took in " + id);
}

/// Retries for a few seconds: a run locks a container only briefly, unless an agent works on it.
LockedEntry AwaitLock(Board& board, const std::string& id) {
  constexpr double kPatienceSeconds = 5;
  for (const Deadline patience = Deadline::After(kPatienceSeconds); !patience.passed();
       AwaitNextTry()) {
    if (auto lock = board.store().TryLock(id)) return std::move(*lock);
  }
  return board.store().Lock(id);
}

}  // namespace

std::string AddWork(Board& board, const Addition& addition) {
  const bool is_new = addition.existing.empty();
  const NewIssue tidy = is_new ? Checked(addition.issue) : addition.issue;
  if (tidy.parent.empty() && addition.after.empty()) return Add(board, tidy);
  board.store().Relist();
  const Entry parent = tidy.parent.empty() ? Entry() : board.store().Load(tidy.parent);
  const bool joins = parent.record.is_container() && !parent.issue.closed;
  if (!is_new && !joins)
    throw Refused(
        parent.id() + " is no open container",
        "for a task of its own: " + CommandFor("init-task", addition.existing) + " --waive-prp");

  Entry entry = is_new ? Entry() : board.store().Load(addition.existing);
  const bool is_stray = !is_new && entry.issue.parent == parent.id() &&
                        !entry.record.is_managed() && !entry.issue.closed;
  if (!is_new && !is_stray) RequireOutside(board, entry.id());
  const Strings after = CheckedOrder(board, addition.after, {joins ? parent.id() : "", entry.id()});
  if (!joins) {
    LockedEntry plain = board.store().Lock(Add(board, tidy));
    plain.Save({.add_blocked_by = after});
    return plain->id();
  }

  CampaignNode container(board, AwaitLock(board, parent.id()));
  RequireUnfinished(container);
  if (is_new) {
    entry = board.store().File({.title = tidy.title, .body = tidy.description});
  } else {
    board.store().ListBelow(entry.id());
    RequireAdoptable(board, {entry.id()});
  }
  // Save the dependencies first, so that no run can start the work without them.
  board.store().Lock(entry.id()).Save({.parent = parent.id(), .add_blocked_by = after});
  AdoptChildren(board, {entry.id()});
  AddToFanOut(container, entry.id());
  AwaitChildrenAgain(container);
  return entry.id();
}

std::string FileUnder(CampaignNode& container, const sdk::CreateIssue& issue,
                      const Bookkeeping& record) {
  Board& board = container.board();
  const Entry filed = board.store().File(issue);
  if (!filed.record.is_managed()) {
    LockedEntry leaf = board.store().Lock(filed.id());
    leaf.bookkeeping() = record;
    const Manifest& manifest = board.manifest();
    // A leaf that only merges the trunk in needs no spec, so it starts at the coding step.
    const std::string first =
        record.merges_in.empty() ? manifest.routes.leaf.front() : manifest.CodeStep();
    Enter(board, leaf, first, {.parent = container.entry().id()});
  }
  AddToFanOut(container, filed.id());
  return filed.id();
}

void RequireUnfinished(CampaignNode& container) {
  if (!container.position().finished && !container.IsPullMerged()) return;
  const std::string& id = container.entry().id();
  throw Refused(id + " is merged, so it takes no more work",
                "to close it: " + CommandFor("run", id));
}

void AwaitChildrenAgain(CampaignNode& container) {
  container.node().Recover();
  container.Store(engine::Resumed{
      .step = container.board().manifest().StepAfterFanOut(container.route_kind())});
  container.Save();
}

}  // namespace bottega::campaign
