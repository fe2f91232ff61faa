#include "core/campaign/forest.hpp"

#include <unordered_set>

namespace bottega::campaign {

void Forest::Put(Entry entry) {
  const std::string id = entry.id();
  const auto [place, is_new] = places_.try_emplace(id, entries_.size());
  if (is_new) entries_.emplace_back();
  Entry& kept = entries_[place->second];
  if (kept.issue.parent != entry.issue.parent) {
    std::erase(children_[kept.issue.parent], id);
    if (!entry.issue.parent.empty()) children_[entry.issue.parent].push_back(id);
  }
  for (const std::string& child : kept.record.fan_out) containers_.erase(child);
  for (const std::string& child : entry.record.fan_out) containers_[child] = id;
  kept = std::move(entry);
}

const Entry* Forest::Find(const std::string& id) const {
  const auto place = places_.find(id);
  return place == places_.end() ? nullptr : &entries_[place->second];
}

const Entry* Forest::ContainerOf(const Entry& entry) const {
  const auto container = containers_.find(entry.id());
  return container == containers_.end() ? nullptr : Find(container->second);
}

std::vector<const Entry*> Forest::Ancestors(const Entry& entry) const {
  std::vector<const Entry*> ancestors;
  // Edited bookkeeping may hold a cycle.
  for (const Entry* above = ContainerOf(entry); above != nullptr && !Has(ancestors, above);
       above = ContainerOf(*above))
    ancestors.push_back(above);
  return ancestors;
}

const Entry& Forest::RootOf(const Entry& entry) const {
  const std::vector<const Entry*> ancestors = Ancestors(entry);
  return ancestors.empty() ? entry : *ancestors.back();
}

std::string Forest::ParentOf(const Entry& entry) const {
  const Entry* container = ContainerOf(entry);
  return container != nullptr ? container->id() : entry.issue.parent;
}

const Strings& Forest::ChildrenOf(const std::string& id) const {
  static const Strings none;
  const auto found = children_.find(id);
  return found == children_.end() ? none : found->second;
}

std::vector<const Entry*> Forest::Subtree(const std::string& id) const {
  std::unordered_set<std::string> within;
  for (Strings unseen{id}; !unseen.empty();) {
    const std::string next = std::move(unseen.back());
    unseen.pop_back();
    if (!within.insert(next).second) continue;
    std::ranges::copy(ChildrenOf(next), std::back_inserter(unseen));
    if (const Entry* entry = Find(next))
      std::ranges::copy(entry->record.fan_out, std::back_inserter(unseen));
  }
  std::vector<const Entry*> subtree;
  for (const Entry& entry : entries_) {
    if (id.empty() || within.contains(entry.id())) subtree.push_back(&entry);
  }
  return subtree;
}

std::vector<const Entry*> Forest::Descendants(const std::string& id) const {
  std::vector<const Entry*> below = Subtree(id);
  std::erase_if(below, [&](const Entry* entry) { return !Has(Ancestors(*entry), Find(id)); });
  return below;
}

Mode Forest::ModeOf(const Entry& entry) const {
  std::vector<const Entry*> lineage = Ancestors(entry);
  std::ranges::reverse(lineage);
  lineage.push_back(&entry);
  Mode mode{.target = lineage.front()->record.target};
  for (const Entry* one : lineage) {
    mode.autonomy = one->record.autonomy.value_or(mode.autonomy);
    mode.delivery = one->record.delivery.value_or(mode.delivery);
  }
  return mode;
}

RouteKind Forest::RouteOf(const Entry& entry, const Manifest& manifest) const {
  const Record& record = entry.record;
  const bool is_campaign = record.entry_route
                               ? record.entry_route == EntryRoute::kCampaign
                               : !record.adopted.empty() && ContainerOf(entry) == nullptr;
  return RouteFor(record, is_campaign, manifest);
}

bool Forest::HasEntered(const Entry& entry) const {
  return entry.record.is_managed() || ContainerOf(entry) != nullptr ||
         Has(entry.issue.labels, kManagedLabel);
}

Strings Forest::StraysOf(const Entry& entry) const {
  const Strings& fan_out = entry.record.fan_out;
  const std::unordered_set<std::string_view> sanctioned(fan_out.begin(), fan_out.end());
  Strings strays;
  for (const std::string& id : ChildrenOf(entry.id())) {
    if (!Find(id)->issue.closed && !sanctioned.contains(id)) strays.push_back(id);
  }
  return strays;
}

Strings Forest::MissingOf(const Entry& entry) const {
  Strings missing;
  for (const std::string& id : entry.record.fan_out) {
    const Entry* child = Find(id);
    // A child that lost its bookkeeping lost its parent link too. Its own status reports that.
    if (child == nullptr || (child->record.is_managed() && child->issue.parent != entry.id()))
      missing.push_back(id);
  }
  return missing;
}

Strings IdsOf(const std::vector<const Entry*>& entries) {
  Strings ids;
  for (const Entry* entry : entries) ids.push_back(entry->id());
  return ids;
}

bool IsSettled(const Entry& entry) {
  const Record& record = entry.record;
  return entry.issue.closed && entry.damage.empty() &&
         (record.dropped || record.progress.position.finished);
}

RouteKind RouteFor(const Record& record, bool is_campaign, const Manifest& manifest) {
  if (is_campaign) return RouteKind::kRoot;
  const std::string step = record.step();
  const bool is_split = Has(manifest.routes.compound, step) && !Has(manifest.routes.leaf, step);
  return record.is_container() || is_split ? RouteKind::kCompound : RouteKind::kLeaf;
}

}  // namespace bottega::campaign
