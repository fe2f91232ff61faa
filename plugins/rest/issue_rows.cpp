#include "rest/issue_rows.hpp"

#include "rest/comments.hpp"
#include "rest/times.hpp"

namespace bottega::rest {
namespace {

std::int64_t CreationOf(const json::value& row) {
  return SecondsOf(JsonView(&row)["created_at"].text());
}

/// False when the forge cannot show them all.
bool AddShownChildren(RepositoryApi& api, const json::value& parent,
                      std::map<std::int64_t, json::value>& found) {
  const JsonView row(&parent);
  if (!found.emplace(row["number"].count(), parent).second) return true;
  if (row["sub_issues_summary"]["total"].number() == 0) return true;
  const std::optional<json::array> children = api.ChildrenShownOf(IdOf(row));
  return children && std::ranges::all_of(*children, [&](const json::value& child) {
           return AddShownChildren(api, child, found);
         });
}

json::array InOrder(std::map<std::int64_t, json::value> by_number) {
  json::array rows;
  for (auto& [number, row] : by_number) rows.push_back(std::move(row));
  return rows;
}

}  // namespace

std::string IdOf(JsonView row) { return std::to_string(row["number"].number().value_or(0)); }

json::value IssueRow(RepositoryApi& api, const std::string& id) {
  json::value row = api.client().Get(api.Path("/issues/" + CheckedNumber(id)));
  // GitHub redirects to an issue that was transferred, whose number means something else here.
  const std::string_view home = JsonView(&row)["repository_url"].text();
  if (!home.empty() && !home.ends_with("/" + api.Path(""))) {
    throw sdk::Error(BOTTEGA_NOT_FOUND,
                     "issue " + id + " was moved to " + JsonView(&row)["html_url"].string(),
                     "work on it in that repository, or move it back");
  }
  if (!JsonView(&row)["pull_request"].exists()) return row;
  throw sdk::Error(BOTTEGA_NOT_FOUND, id + " is a pull request, not an issue",
                   "give an issue's number");
}

// The labels are checked here too, as a forge may ignore one that it does not know.
json::array IssueRows(RepositoryApi& api, const sdk::Strings& labels, std::int64_t since) {
  std::string names;
  for (const std::string& label : labels) {
    if (api.CanListBy(label)) names.append(names.empty() ? "" : ",").append(label);
  }
  std::string filter = names.empty() ? "" : "&labels=" + PercentEncoded(names);
  if (since > 0) filter += "&since=" + PercentEncoded(UtcTime(since));
  std::map<std::int64_t, json::value> by_number;
  for (json::value& row : api.client().GetAll(
           api.Path("/issues?state=all&" + api.PageQuery() + api.IssueQuery() + filter))) {
    const sdk::Strings has = LabelsIn(JsonView(&row));
    const auto is_there = [&](const std::string& label) {
      return std::ranges::count(has, label) > 0;
    };
    if (JsonView(&row)["pull_request"].exists() || !std::ranges::all_of(labels, is_there)) continue;
    const std::int64_t number = JsonView(&row)["number"].count();
    by_number[number] = std::move(row);
  }
  return InOrder(std::move(by_number));
}

json::array RowsBelow(RepositoryApi& api, const std::string& id) {
  std::map<std::int64_t, json::value> found;
  const json::value root = IssueRow(api, id);
  if (!AddShownChildren(api, root, found)) {
    // An issue changes when it is given a parent, which must exist by then.
    for (json::value& row : IssueRows(api, {}, CreationOf(root))) {
      const std::int64_t number = JsonView(&row)["number"].count();
      found[number] = std::move(row);
    }
  }
  return InOrder(std::move(found));
}

std::map<std::string, json::array> CommentsOnEach(RepositoryApi& api, const json::array& rows) {
  std::map<std::string, json::array> comments;
  if (rows.empty()) return comments;
  // An issue that was moved here has a new number and an old date.
  const json::value& oldest = *std::ranges::min_element(rows, {}, CreationOf);
  const std::string since = PercentEncoded(UtcTime(CreationOf(oldest)));
  // The repository's comments come by the page, which is cheaper unless most are on other issues.
  std::optional<json::array> all = api.client().GetAllWithin(
      2 + rows.size() / 4, api.Path("/issues/comments?" + api.PageQuery() + "&since=" + since));
  if (all) {
    for (json::value& row : *all) {
      const std::string url = JsonView(&row)["issue_url"].string();
      comments[url.substr(url.rfind('/') + 1)].push_back(std::move(row));
    }
    return comments;
  }
  for (const json::value& row : rows) {
    const std::string id = IdOf(JsonView(&row));
    comments[id] = CommentRows(api, id);
  }
  return comments;
}

}  // namespace bottega::rest
