#include "core/campaign/growth.hpp"

#include <set>

#include <fmt/format.h>

#include "core/campaign/children.hpp"

namespace bottega::campaign {
namespace {

/// All that has to be closed before `id` can be, and `id` itself.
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

/// As the tracker spells them. `waiters` are those that will wait for the new work.
Strings CheckedOrder(Board& board, const Strings& typed, const Strings& waiters) {
  Strings ids;
  for (const std::string& one : typed) {
    const std::string id = board.Fetch(one).id();
    const auto awaited = board.Read([&](const Forest& forest) { return AllAwaitedBy(forest, id); });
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
  container.record().fan_out.push_back(id);
  container.record().Log("took in " + id, container.board().now());
}

/// A run holds a container only for a moment, unless an agent is working on it.
NodeLock AwaitLock(const Board& board, const std::string& id) {
  constexpr double kPatienceSeconds = 5;
  for (const Deadline patience = Deadline::After(kPatienceSeconds); !patience.passed();
       AwaitNextTry()) {
    if (auto lock = board.files().TryLock(id)) return std::move(*lock);
  }
  return board.files().Lock(id);
}

}  // namespace

std::string AddWork(Board& board, const Addition& addition) {
  const bool is_new = addition.existing.empty();
  const NewIssue tidy = is_new ? Checked(addition.issue) : addition.issue;
  if (tidy.parent.empty() && addition.after.empty()) return Add(board, tidy);
  board.Relist();
  const Entry parent = tidy.parent.empty() ? Entry() : board.Fetch(tidy.parent);
  const bool joins = parent.record.is_container() && !parent.issue.closed;
  if (!is_new && !joins)
    throw Refused(
        parent.id() + " is no open container",
        "for a task of its own: " + CommandFor("init-task", addition.existing) + " --waive-prp");

  Entry entry = is_new ? Entry() : board.Fetch(addition.existing);
  const bool is_stray = !is_new && entry.issue.parent == parent.id() &&
                        !entry.record.is_managed() && !entry.issue.closed;
  if (!is_new && !is_stray) RequireOutside(board, entry.id());
  const Strings after = CheckedOrder(board, addition.after, {joins ? parent.id() : "", entry.id()});
  if (!joins) {
    entry = board.Get(Add(board, tidy));
    board.Save(entry, {.add_blocked_by = after});
    return entry.id();
  }

  NodeLock lock = AwaitLock(board, parent.id());
  CampaignNode container(board, board.Fetch(parent.id()), std::move(lock));
  RequireUnfinished(container);
  if (is_new) {
    entry = board.File({.title = tidy.title, .body = tidy.description});
  } else {
    board.ListBelow(entry.id());
    RequireAdoptable(board, {entry.id()});
  }
  // The order comes first, so that no run can start the work without it.
  board.Save(entry, {.parent = parent.id(), .add_blocked_by = after});
  AdoptChildren(board, {entry.id()});
  AddToFanOut(container, entry.id());
  AwaitChildrenAgain(container);
  return entry.id();
}

std::string FileUnder(CampaignNode& container, const sdk::CreateIssue& issue,
                      const Record& record) {
  Board& board = container.board();
  Entry leaf = board.File(issue);
  if (!leaf.record.is_managed()) {
    leaf.record = record;
    const Manifest& manifest = board.manifest();
    // A merge needs no spec.
    const std::string first = record.merges_in.empty()
                                  ? manifest.routes.leaf.front()
                                  : manifest.StepMaking(Product::kCode, RouteKind::kLeaf);
    Enter(board, leaf, first, {.parent = container.entry().id()});
  }
  AddToFanOut(container, leaf.id());
  return leaf.id();
}

void RequireUnfinished(CampaignNode& container) {
  if (!container.position().finished && !container.IsPullMerged()) return;
  const std::string& id = container.entry().id();
  throw Refused(id + " is merged, so it takes no more work",
                "to close it: " + CommandFor("run", id));
}

void AwaitChildrenAgain(CampaignNode& container) {
  container.Recover();
  container.Store(engine::Resumed{
      .step = StepAfterFanOut(container.board().manifest(), container.route_kind())});
  container.Save();
}

}  // namespace bottega::campaign
