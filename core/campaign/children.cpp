#include "core/campaign/children.hpp"

#include <fmt/core.h>

#include "core/system/hash.hpp"

namespace bottega::campaign {
namespace {

constexpr std::size_t kLongestTitle = 250;

void RequireNoCycle(std::vector<Child> unordered) {
  Strings ordered;
  const auto can_start = [&](const Child& child) {
    return std::ranges::all_of(child.after, [&](const auto& one) { return Has(ordered, one); });
  };
  for (auto next = std::ranges::find_if(unordered, can_start); next != unordered.end();
       next = std::ranges::find_if(unordered, can_start)) {
    ordered.push_back(next->title);
    unordered.erase(next);
  }
  if (unordered.empty()) return;
  Strings stuck;
  for (const Child& child : unordered) stuck.push_back(child.title);
  throw Refused("\"after\" makes a cycle, so these could never start: " + Summarize(stuck));
}

/// The titles in `child.after`, spelled as the siblings spell them. Refuses an unknown title.
Strings SiblingsBefore(const Child& child, const std::vector<Child>& children) {
  Strings titles;
  for (const std::string& named : child.after) {
    const auto sibling = std::ranges::find_if(
        children, [&](const Child& other) { return IsSameTitle(other.title, named); });
    if (sibling == children.end()) {
      throw Refused(
          fmt::format(R"("{}" comes after "{}", which is not in the list)", child.title, named));
    }
    if (!Has(titles, sibling->title)) titles.push_back(sibling->title);
  }
  return titles;
}

Strings OpenBelow(Board& board, const std::string& id) {
  return board.Read([&](const Forest& forest) {
    Strings open = forest.ChildrenOf(id);
    std::erase_if(open, [&](const std::string& child) { return forest.Find(child)->issue.closed; });
    return open;
  });
}

void RequireAdoptable(Board& board, const Strings& ids, Strings& seen) {
  for (const std::string& id : ids) {
    if (Has(seen, id)) throw Refused(id + " is its own ancestor", "give it another parent");
    seen.push_back(id);
    const Entry entry = board.store().Cached(id);
    if (entry.record.entry_route || !entry.record.adopted.empty() || !entry.damage.empty()) {
      throw Refused(fmt::format("{} has bookkeeping of its own, so it cannot join this tree", id),
                    "let it finish first, or give it another parent");
    }
    RequireAdoptable(board, OpenBelow(board, id), seen);
  }
}

}  // namespace

std::string CheckedTitle(std::string_view title) {
  RequireUtf8(title, "the title");
  std::string line = OneLine(Normalized(title));
  if (line.empty()) throw Refused("a title is empty", "say in a few words what is to be done");
  if (line.size() > kLongestTitle) {
    throw Refused(
        fmt::format("the title \"{}\" is over {} bytes long", Clipped(line, 40), kLongestTitle),
        "move the details to the description");
  }
  return line;
}

bool IsSameTitle(std::string_view one, std::string_view other) {
  return Folded(OneLine(one)) == Folded(OneLine(other));
}

std::vector<Child> CheckedChildren(std::vector<Child> children) {
  if (children.empty() || children.size() > kMostChildren) {
    throw Refused(fmt::format("it lists {} children, not 1 to {}", children.size(), kMostChildren));
  }
  std::set<std::string> titles;
  for (Child& child : children) {
    child.title = CheckedTitle(child.title);
    child.description = Trim(Printable(Normalized(child.description)));
    if (child.description.size() > kMaxDescriptionBytes) {
      throw Refused(fmt::format("the description of \"{}\" is over {} bytes long", child.title,
                                kMaxDescriptionBytes));
    }
    if (!titles.insert(Folded(child.title)).second)
      throw Refused(fmt::format("the title \"{}\" stands twice", child.title));
  }
  for (Child& child : children) child.after = SiblingsBefore(child, children);
  RequireNoCycle(children);
  return children;
}

Strings FileChildren(Board& board, const std::string& parent, const std::vector<Child>& children) {
  std::map<std::string, Entry> filed;
  Strings ids;
  for (const Child& child : children) {
    filed[child.title] =
        board.store().File({.title = board.session().PlainTextForForge(child.title),
                            .body = board.session().ForForge(child.description),
                            .parent = parent,
                            .key = "child/" + Sha256(parent + "\n" + child.title)});
    ids.push_back(filed[child.title].id());
  }
  for (const Child& child : children) {
    if (filed.at(child.title).record.is_managed()) continue;
    LockedEntry entry = board.store().Lock(filed.at(child.title).id());
    sdk::EditIssue edit{.parent = parent};
    for (const std::string& title : child.after) edit.add_blocked_by.push_back(filed[title].id());
    Enter(board, entry, board.manifest().routes.leaf.front(), edit);
  }
  return ids;
}

void Enter(Board& board, LockedEntry& entry, const std::string& step, sdk::EditIssue edit) {
  if (!Has(entry->issue.labels, kListedLabel)) {
    // Label first, in a separate edit: bookkeeping without this label would never be listed.
    board.tracker().Edit(entry->id(), {.add_labels = {kListedLabel}});
  }
  edit.add_labels.emplace_back(kManagedLabel);
  entry.Apply(engine::Entered{step});
  entry.Save(std::move(edit));
}

void RequireAdoptable(Board& board, const Strings& ids) {
  Strings seen;
  RequireAdoptable(board, ids, seen);
}

void AdoptChildren(Board& board, const Strings& ids) {
  const Manifest& manifest = board.manifest();
  for (const std::string& id : ids) {
    if (board.store().Cached(id).record.is_managed()) continue;
    LockedEntry entry = board.store().Lock(id);
    entry.bookkeeping().fan_out = OpenBelow(board, id);
    AdoptChildren(board, entry->record.fan_out);
    entry.Log("adopted as a child of " + entry->issue.parent);
    Enter(board, entry,
          entry->record.is_container() ? manifest.StepAfterFanOut(RouteKind::kCompound)
                                       : manifest.routes.leaf.front());
  }
}

}  // namespace bottega::campaign
