#include "issues.hpp"

#include <chrono>
#include <regex>

#include "common/text.hpp"

namespace bottega::beads {
namespace {

constexpr std::size_t kMostTitleBytes = 500;
constexpr const char* kMetadataOnStdin = "--metadata=@/dev/stdin";

/// Open and closed ones, oldest first.
std::vector<Bead> Listed(const Bd& bd, const sdk::Strings& filter) {
  sdk::Strings words{"list", "--all", "--limit=0"};
  sdk::Append(words, filter);
  std::vector<Bead> beads;
  for (const json::value& row : bd.Rows(words)) beads.push_back(BeadFrom(row));
  std::ranges::sort(beads, {}, [](const Bead& bead) { return std::tie(bead.age, bead.issue.id); });
  return beads;
}

std::string TitleFlag(const std::string& title) {
  return "--title=" + std::string(common::StartOf(common::CheckedTitle(title), kMostTitleBytes));
}

std::string DescriptionFlag(const std::string& text) { return "--description=" + text; }

/// beads has one edge between two issues, so one that only relates them gives way.
void AddEdge(const Bd& bd, const Bead& from, const std::string& to, const std::string& type) {
  const auto present = from.edges.find(to);
  if (present != from.edges.end() && present->second == type) return;
  if (present != from.edges.end() && present->second != "parent-child")
    bd.Run({"dep", "remove", from.issue.id, to});
  bd.Run({"dep", "add", from.issue.id, to, "--type=" + type});
}

/// A status that a person gave the issue lasts until bottega's work on it takes a new turn.
std::string StatusAfter(const Bead& bead, const sdk::EditIssue& edit) {
  using enum sdk::Activity;
  if (edit.closed.value_or(bead.issue.closed)) return "closed";
  const std::string_view last = JsonView(bead.metadata.if_contains(kActivityKey)).text();
  const bool is_news =
      edit.activity && sdk::NameOf(*edit.activity) != (last.empty() ? "not-begun" : last);
  if (!is_news && !bead.issue.closed) return bead.status;
  if (edit.activity == kUnderWay) return "in_progress";
  return edit.activity == kHeldUp ? "blocked" : "open";
}

/// bd merges these into what it has, so that another tool's change meanwhile is not undone.
json::object ChangesIn(const json::object& metadata, const json::object& before) {
  json::object changes;
  for (const auto& entry : metadata) {
    if (!before.contains(entry.key()) || before.at(entry.key()) != entry.value())
      changes[entry.key()] = entry.value();
  }
  return changes;
}

/// Refuses what cannot be done, before anything has changed.
json::object MetadataAfter(const Bd& bd, const Bead& bead, const sdk::EditIssue& edit) {
  json::object metadata = bead.metadata;
  if (edit.milestone) PutText(kMilestoneKey, *edit.milestone, metadata);
  if (edit.activity) PutText(kActivityKey, sdk::NameOf(*edit.activity), metadata);
  if (!edit.parent && edit.add_blocked_by.empty() && edit.fields.empty()) return metadata;
  const sdk::Issue& before = bead.issue;
  if (!before.damage.empty())
    throw sdk::Error(BOTTEGA_CONFLICT, before.id + " was edited: " + before.damage);
  sdk::Issue after{.blocked_by = before.blocked_by,
                   .fields = sdk::WithFields(before.fields, edit.fields)};
  if (edit.parent && !edit.parent->empty() && *edit.parent != before.parent)
    FindBead(bd, *edit.parent);
  for (const std::string& blocker : edit.add_blocked_by) {
    if (std::ranges::count(after.blocked_by, blocker) == 0)
      after.blocked_by.push_back(FindBead(bd, blocker).issue.id);
  }
  PutBookkeeping(before, after, metadata);
  return metadata;
}

sdk::Strings FlagsFor(const Bead& bead, const sdk::EditIssue& edit) {
  sdk::Strings flags;
  if (edit.title) flags.push_back(TitleFlag(*edit.title));
  const std::string status = StatusAfter(bead, edit);
  if (status != bead.status && status != "closed") flags.push_back("--status=" + status);
  if (edit.parent && *edit.parent != bead.issue.parent) flags.push_back("--parent=" + *edit.parent);
  if (!edit.add_labels.empty()) flags.push_back(ListFlag("--add-label", edit.add_labels));
  if (!edit.remove_labels.empty()) flags.push_back(ListFlag("--remove-label", edit.remove_labels));
  return flags;
}

/// Whether it touches what the answer to `bd update` may leave out.
bool ChangesLinks(const sdk::EditIssue& edit) {
  return edit.parent || !edit.add_blocked_by.empty() || !edit.add_labels.empty() ||
         !edit.remove_labels.empty();
}

/// bd cannot set and unset in one call. So a key is first set to null, which already reads as gone.
void UnsetNulls(const Bd& bd, const std::string& id, const json::object& changes) {
  static const std::regex nameable("[a-zA-Z_][a-zA-Z0-9_.]*");
  sdk::Strings words{"update", id};
  for (const auto& entry : changes) {
    const std::string key(entry.key());
    if (entry.value().is_null() && std::regex_match(key, nameable))
      words.push_back("--unset-metadata=" + key);
  }
  if (words.size() > 2) bd.Run(words);
}

std::optional<Bead> BeadWithKey(const Bd& bd, const std::string& key) {
  if (key.empty()) return std::nullopt;
  const std::string filter =
      "--metadata-field=" + std::string(kKeyKey) + "=" + sdk::CheckedKey(key);
  for (Bead& bead : Listed(bd, {filter})) {
    if (JsonView(&bead.metadata[kKeyKey]).text() == key) return std::move(bead);
  }
  return std::nullopt;
}

Bead NewBead(const Bd& bd, const sdk::CreateIssue& request) {
  using std::chrono::system_clock;
  sdk::Strings words{"create", TitleFlag(request.title), "--no-inherit-labels"};
  if (!request.parent.empty()) words.push_back("--parent=" + FindBead(bd, request.parent).issue.id);
  if (!request.labels.empty()) words.push_back(ListFlag("--labels", request.labels));
  const auto now = std::chrono::time_point_cast<std::chrono::milliseconds>(system_clock::now());
  json::object metadata{{kFiledKey, now.time_since_epoch().count()}};
  PutText(kKeyKey, request.key, metadata);
  PutText(kMilestoneKey, request.milestone, metadata);
  sdk::Append(words, {DescriptionFlag(PutBody(request.body, metadata)), kMetadataOnStdin});
  const json::array made = bd.Rows(words, json::serialize(metadata));
  return FindBead(bd, JsonView(&made.at(0))["id"].string());
}

}  // namespace

Bead FindBead(const Bd& bd, const std::string& id) {
  // An empty filter would list them all.
  for (Bead& bead : id.empty() ? std::vector<Bead>() : Listed(bd, {"--id=" + id})) {
    if (bead.issue.id == id) return std::move(bead);
  }
  throw sdk::Error(BOTTEGA_NOT_FOUND, "beads has no issue \"" + id + "\"",
                   "give its whole id, as this shows it: bd list");
}

// bd's own --parent goes down one level, and by the ids, which stay when an issue moves.
sdk::Issues ListIssues(const Bd& bd, const sdk::ListIssues& request) {
  sdk::Strings filter;
  if (!request.labels.empty()) filter.push_back(ListFlag("--label", request.labels));
  sdk::Issues listed;
  for (Bead& bead : Listed(bd, filter)) listed.issues.push_back(std::move(bead.issue));
  return listed;
}

sdk::Issue CreateIssue(const Bd& bd, const sdk::CreateIssue& request) {
  std::optional<Bead> bead = BeadWithKey(bd, request.key);
  if (!bead) bead = NewBead(bd, request);
  const std::string& finder = request.discovered_from;
  if (!finder.empty() && !bead->edges.contains(finder))
    AddEdge(bd, *bead, finder, "discovered-from");
  // bd makes the issue first, and only warns when it then fails to give it its parent.
  if (request.parent.empty() || !bead->issue.parent.empty()) return bead->issue;
  AddEdge(bd, *bead, request.parent, "parent-child");
  return FindBead(bd, bead->issue.id).issue;
}

sdk::Issue EditIssue(const Bd& bd, const sdk::EditIssue& request) {
  const Bead bead = FindBead(bd, request.issue);
  json::object metadata = MetadataAfter(bd, bead, request);
  sdk::Strings words{"update", request.issue};
  sdk::Append(words, FlagsFor(bead, request));
  if (request.body) words.push_back(DescriptionFlag(PutBody(*request.body, metadata)));
  const json::object changes = ChangesIn(metadata, bead.metadata);
  if (!changes.empty()) words.emplace_back(kMetadataOnStdin);
  // The order comes first, so that no run can start the work without it.
  for (const std::string& blocker : request.add_blocked_by) AddEdge(bd, bead, blocker, "blocks");
  json::array updated = words.size() > 2 ? bd.Rows(words, json::serialize(changes)) : json::array();
  UnsetNulls(bd, bead.issue.id, changes);
  // Later versions of bd close an issue with an open blocker or child only by force, which earlier
  // ones take only with `close`. It comes last, so that no closed issue lacks its bookkeeping.
  if (request.closed.value_or(false) && !bead.issue.closed)
    updated = bd.Rows({"close", request.issue, "--force"});
  if (updated.empty() || ChangesLinks(request)) return FindBead(bd, request.issue).issue;
  sdk::Issue after = BeadFrom(updated.front()).issue;
  after.parent = bead.issue.parent;
  after.blocked_by = bead.issue.blocked_by;
  after.labels = bead.issue.labels;
  return after;
}

}  // namespace bottega::beads
