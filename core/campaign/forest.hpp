// The issues as trees, and what can be derived from them. Nothing here does I/O.
#pragma once

#include <deque>
#include <unordered_map>

#include "core/campaign/manifest.hpp"
#include "core/campaign/record.hpp"

namespace bottega::campaign {

/// The decisions in force for a node.
struct Mode {
  Autonomy autonomy = Autonomy::kWave;
  DeliveryMode delivery = DeliveryMode::kPr;
  std::string target;  ///< The branch that work lands on. Empty: the trunk.
};

class Forest {
 public:
  /// Appends the entry, or replaces the entry with the same id.
  void Put(Entry entry);

  /// Null if the id is not listed. Put invalidates the pointer.
  const Entry* Find(const std::string& id) const;
  /// Oldest first.
  const std::deque<Entry>& entries() const { return entries_; }

  /// The node whose fan-out (its recorded children) includes `entry`. Null for a root.
  const Entry* ContainerOf(const Entry& entry) const;
  /// The containers above `entry`, nearest first.
  std::vector<const Entry*> Ancestors(const Entry& entry) const;
  const Entry& RootOf(const Entry& entry) const;
  /// The id of the entry's container, or else of its parent in the tracker.
  std::string ParentOf(const Entry& entry) const;
  /// The issues whose parent in the tracker is `id`, oldest first.
  const Strings& ChildrenOf(const std::string& id) const;
  /// The entry `id` and everything below it, oldest first. All entries if `id` is empty.
  std::vector<const Entry*> Subtree(const std::string& id) const;
  /// The entries below `id` by fan-out alone, oldest first.
  std::vector<const Entry*> Descendants(const std::string& id) const;

  Mode ModeOf(const Entry& entry) const;
  RouteKind RouteOf(const Entry& entry, const Manifest& manifest) const;

  /// Whether the entry is managed, or was until someone damaged or deleted its bookkeeping.
  bool HasEntered(const Entry& entry) const;
  /// The entry's open children in the tracker that are not in its fan-out.
  Strings StraysOf(const Entry& entry) const;
  /// The ids in the entry's fan-out that are no longer its children in the tracker.
  Strings MissingOf(const Entry& entry) const;

 private:
  std::deque<Entry> entries_;  ///< Entries are large, and a deque grows without moving them.
  std::unordered_map<std::string, std::size_t> places_;
  std::unordered_map<std::string, Strings> children_;
  std::unordered_map<std::string, std::string> containers_;
};

Strings IdsOf(const std::vector<const Entry*>& entries);

/// Whether the node is closed and also recorded as finished or dropped, not just closed by hand.
bool IsSettled(const Entry& entry);

/// `is_campaign`: the node is the root of a tree, and did not enter as a single task.
RouteKind RouteFor(const Record& record, bool is_campaign, const Manifest& manifest);

}  // namespace bottega::campaign
