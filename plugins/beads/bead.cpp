#include "bead.hpp"

#include "common/text.hpp"

namespace bottega::beads {
namespace {

constexpr const char* kSealKey = "bottega";
constexpr int kVersion = 1;

/// Tells bottega's fields from other tools' metadata, and from an edit by hand.
struct Seal {
  int version = kVersion;
  sdk::Strings fields;
  std::string checksum;
  sdk::Strings blocker_order;
};
BOOST_DESCRIBE_STRUCT(Seal, (), (version, fields, checksum, blocker_order))

std::string ChecksumOf(const sdk::Variables& fields) {
  std::string text;
  for (const auto& [name, value] : fields)
    text.append(name).append(1, '\0').append(value).append(1, '\0');
  return common::Checksum(text);
}

void ReadBookkeeping(JsonView metadata, sdk::Issue& issue) {
  const JsonView seal = metadata[kSealKey];
  if (!seal.exists()) return;
  if (seal["version"].count() > kVersion) {
    throw sdk::Error(BOTTEGA_UNSUPPORTED, "a newer bottega wrote the bookkeeping of " + issue.id,
                     "upgrade bottega");
  }
  for (const JsonView name : seal["fields"].items())
    issue.fields[name.string()] = metadata[name.text()].text();
  if (ChecksumOf(issue.fields) != seal["checksum"].text()) {
    issue.damage = "its metadata differs from what bottega wrote; to remove that: bd update " +
                   issue.id + " --unset-metadata " + kSealKey;
  }
  const std::vector<JsonView> order = seal["blocker_order"].items();
  std::ranges::sort(issue.blocked_by, {}, [&](const std::string& id) {
    return std::pair(std::ranges::find(order, id, &JsonView::text) - order.begin(), id);
  });
}

}  // namespace

Bead BeadFrom(const json::value& row) {
  const JsonView view(&row);
  const JsonView metadata = view["metadata"];
  Bead bead{.issue = {.id = view["id"].string(),
                      .url = "beads:" + view["id"].string(),
                      .title = view["title"].string(),
                      .body = view["description"].string() + metadata[kRestKey].string(),
                      .closed = view["status"].text() == "closed",
                      .author = AuthorNamed(view["created_by"]),
                      .milestone = metadata[kMilestoneKey].string()},
            .status = view["status"].string(),
            .age = {view["created_at"].string(), metadata[kFiledKey].number().value_or(0)}};
  sdk::Issue& issue = bead.issue;
  if (!metadata.keys().empty()) bead.metadata = row.at("metadata").get_object();
  for (const JsonView label : view["labels"].items()) issue.labels.push_back(label.string());
  std::ranges::sort(issue.labels);
  for (const JsonView edge : view["dependencies"].items())
    bead.edges[edge["depends_on_id"].string()] = edge["type"].text();
  for (const auto& [id, type] : bead.edges) {
    if (type == "parent-child") issue.parent = id;
    if (type == "blocks") issue.blocked_by.push_back(id);
  }
  ReadBookkeeping(metadata, issue);
  return bead;
}

void PutBookkeeping(const sdk::Issue& before, const sdk::Issue& after, json::object& metadata) {
  Seal seal{.checksum = ChecksumOf(after.fields), .blocker_order = after.blocked_by};
  for (const auto& [name, value] : before.fields) metadata[name] = nullptr;
  for (const auto& [name, value] : after.fields) {
    if (name.starts_with(kSealKey))
      throw sdk::Error(BOTTEGA_INVALID,
                       "a field's name cannot start with " + std::string(kSealKey));
    metadata[name] = value;
    seal.fields.push_back(name);
  }
  metadata[kSealKey] = sdk::ToJson(seal);
}

std::string PutBody(const std::string& body, json::object& metadata) {
  // On bd's command line, a NUL would end it, and a lone dash would stand for stdin.
  const std::size_t most = body == "-" ? 0 : std::min(body.find('\0'), kMostTextBytes);
  const std::string_view start = common::StartOf(body, most);
  PutText(kRestKey, std::string_view(body).substr(start.size()), metadata);
  return std::string(start);
}

void PutText(const char* key, std::string_view text, json::object& metadata) {
  if (!text.empty()) {
    metadata[key] = text;
  } else if (metadata.contains(key)) {
    metadata[key] = nullptr;
  }
}

}  // namespace bottega::beads
