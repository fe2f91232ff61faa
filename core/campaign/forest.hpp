// The issues as trees, and all that is derived from them. It asks nobody.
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
  std::string target;  ///< Empty: the trunk.
};

class Forest {
 public:
  /// Adds it as the newest, or replaces the one with its id.
  void Put(Entry entry);

  /// Null when it is not listed. Put ends the life of any such pointer.
  const Entry* Find(const std::string& id) const;
  /// Oldest first.
  const std::deque<Entry>& entries() const { return entries_; }

  /// The container whose fan-out holds it; null for a root.
  const Entry* ContainerOf(const Entry& entry) const;
  /// Its containers, the nearest first.
  std::vector<const Entry*> Ancestors(const Entry& entry) const;
  const Entry& RootOf(const Entry& entry) const;
  /// Its container, or else the parent that the tracker gives it.
  std::string ParentOf(const Entry& entry) const;
  /// Those that name it as their parent, oldest first.
  const Strings& ChildrenOf(const std::string& id) const;
  /// It and all below it, oldest first. With an empty id, all.
  std::vector<const Entry*> Subtree(const std::string& id) const;
  /// Those that have it among their containers, oldest first.
  std::vector<const Entry*> Descendants(const std::string& id) const;

  Mode ModeOf(const Entry& entry) const;
  RouteKind RouteOf(const Entry& entry, const Manifest& manifest) const;

  /// Whether it is managed, or was until someone spoiled its bookkeeping.
  bool HasEntered(const Entry& entry) const;
  /// Open children that are not in its fan-out.
  Strings StraysOf(const Entry& entry) const;
  /// Those of its fan-out that are not its children any more.
  Strings MissingOf(const Entry& entry) const;

 private:
  std::deque<Entry> entries_;  ///< Entries are large, and a deque grows without moving them.
  std::unordered_map<std::string, std::size_t> places_;
  std::unordered_map<std::string, Strings> children_;
  std::unordered_map<std::string, std::string> containers_;
};

Strings IdsOf(const std::vector<const Entry*>& entries);

/// Closed by bottega or with a person's word on the record, not just in the tracker.
bool IsSettled(const Entry& entry);

/// `is_campaign`: it is the root of a tree, and did not come through the task door.
RouteKind RouteFor(const Record& record, bool is_campaign, const Manifest& manifest);

}  // namespace bottega::campaign
