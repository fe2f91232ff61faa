#include "github_api/repository.hpp"

#include "rest/pull_requests.hpp"

namespace bottega::github {
namespace {

bool Allows(const json::value& rule, sdk::MergeMethod method) {
  const JsonView row(&rule);
  if (row["type"].text() == "required_linear_history") return method != sdk::MergeMethod::kMerge;
  const JsonView allowed = row["parameters"]["allowed_merge_methods"];
  for (const JsonView name : allowed.items()) {
    if (name.text() == sdk::NameOf(method)) return true;
  }
  return !allowed.exists();
}

}  // namespace

Repository::Repository(Connection& connection, const sdk::Remote& remote)
    : connection_(connection) {
  const json::value row = connection.client().Get(rest::RepositoryPath(remote));
  id_ = IdOf(JsonView(&row));
  owner_ = JsonView(&row)["owner"]["login"].string();
  name_ = JsonView(&row)["name"].string();
  if (!owner_.empty() && !name_.empty()) return;
  throw sdk::Error(BOTTEGA_INVALID, remote.host + " does not answer as GitHub does",
                   "correct \"forge\" in bottega.json, or the host's \"api_url\" in config.json");
}

std::string Repository::Path(const std::string& suffix) const {
  return "repos/" + rest::PercentEncoded(owner_) + "/" + rest::PercentEncoded(name_) + suffix;
}

// A member who keeps that private shows as an outsider to many tokens.
sdk::Author Repository::AuthorOf(JsonView row) {
  const std::string_view tie = row["author_association"].text();
  sdk::Author author{.login = row["user"]["login"].string(),
                     .is_bot = row["user"]["type"].text() == "Bot"};
  author.is_collaborator = tie == "OWNER" || tie == "MEMBER" || tie == "COLLABORATOR" ||
                           (!author.is_bot && CanPush(author.login));
  return author;
}

bool Repository::CanPush(const std::string& login) {
  const auto list = [&] {
    const auto logins = std::make_shared<std::set<std::string>>();
    const auto rows =
        client().GetAllIfAllowed(Path("/collaborators?permission=push&" + PageQuery()));
    for (const json::value& user : rows.value_or(json::array()))
      logins->insert(JsonView(&user)["login"].string());
    return logins;
  };
  if (const auto logins = writers_.Get("", list); !logins->empty()) return logins->contains(login);
  // A classic token needs read:org for the list, but not to ask about one person.
  return !login.empty() && can_push_.Get(login, [&] {
    const json::value row = client().GetIfAllowed(
        Path("/collaborators/" + rest::PercentEncoded(login) + "/permission"));
    const std::string_view permission = JsonView(&row)["permission"].text();
    return permission == "admin" || permission == "write";
  });
}

json::array Repository::LabelReferences(const sdk::Strings& names) {
  if (names.empty()) return {};
  const json::array labels = client().GetAll(Path("/labels?" + PageQuery()));
  for (const std::string& name : names) {
    if (rest::RowWith(labels, "name", name)) continue;
    try {
      client().Send("POST", Path("/labels"), {{"name", name}, {"color", "ededed"}});
    } catch (const rest::HttpError& error) {
      // It was made meanwhile, or is there in other capitals.
      if (error.status() != BOTTEGA_CONFLICT) throw;
    }
  }
  json::array references(names.begin(), names.end());
  return references;
}

std::string Repository::LabelInPath(const std::string& name) { return rest::PercentEncoded(name); }

json::value Repository::MilestoneReference(const std::string& title) {
  if (title.empty()) return nullptr;
  const auto look = [&] {
    return rest::RowWith(client().GetAll(Path("/milestones?state=all&" + PageQuery())), "title",
                         title);
  };
  std::optional<json::value> milestone = look();
  try {
    if (!milestone)
      milestone = client().Send("POST", Path("/milestones"), json::object{{"title", title}});
  } catch (const rest::HttpError& error) {
    if (error.status() == BOTTEGA_CONFLICT) milestone = look();
    if (!milestone) throw;
  }
  return JsonView(&*milestone)["number"].count();
}

// GitHub refuses a link that is there already, a 101st child and a ninth level. None of that may
// fail a change whose bookkeeping is saved.
void Repository::TryToShow(const std::function<void()>& link) {
  if (connection_.edition() == Edition::kServer) return;
  try {
    link();
  } catch (const rest::HttpError& error) {
    connection_.host().Debug(std::string("not shown on GitHub: ") + error.what());
  }
}

void Repository::ShowParent(const std::string& issue, const std::string& parent) {
  TryToShow([&] {
    const json::value child = client().Get(Path("/issues/" + issue));
    const std::string shown = ParentShownIn(JsonView(&child));
    if (shown == parent) return;
    json::object link{{"sub_issue_id", IdOf(JsonView(&child))}};
    if (parent.empty()) {
      client().Send("DELETE", Path("/issues/" + shown + "/sub_issue"), link);
    } else {
      link["replace_parent"] = true;
      client().Send("POST", Path("/issues/" + parent + "/sub_issues"), link);
    }
  });
}

void Repository::ShowBlocker(const std::string& issue, const std::string& blocker) {
  TryToShow([&] {
    const json::value row = client().Get(Path("/issues/" + blocker));
    client().Send("POST", Path("/issues/" + issue + "/dependencies/blocked_by"),
                  json::object{{"issue_id", IdOf(JsonView(&row))}});
  });
}

std::string Repository::ParentShownIn(JsonView row) {
  const std::string url = row["parent_issue_url"].string();
  const std::size_t number = url.rfind('/') + 1;
  // A parent in another repository has a number that means something else here.
  return url.substr(0, number).ends_with("/" + Path("/issues/")) ? url.substr(number) : "";
}

std::optional<json::array> Repository::ChildrenShownOf(const std::string& issue) {
  constexpr std::size_t kMostSubIssues = 100;
  if (connection_.edition() == Edition::kServer) return std::nullopt;
  json::array rows = client().GetAll(Path("/issues/" + issue + "/sub_issues?" + PageQuery()));
  if (rows.size() >= kMostSubIssues) return std::nullopt;
  json::array own;
  for (json::value& row : rows) {
    // One in another repository has a number that means something else here.
    if (JsonView(&row)["url"].text().find("/" + Path("/issues/")) != std::string_view::npos)
      own.push_back(std::move(row));
  }
  return own;
}

json::array Repository::RulesOf(const std::string& branch) {
  return rules_.Get(branch, [&] {
    const std::string path = "/rules/branches/" + rest::PercentEncoded(branch) + "?" + PageQuery();
    return client().GetAllIfAllowed(Path(path)).value_or(json::array());
  });
}

bool Repository::HasMergeQueue(const std::string& branch) {
  return rest::RowWith(RulesOf(branch), "type", "merge_queue").has_value();
}

// Every rule that applies must allow the method, and so must the repository's own settings.
sdk::MergeMethod Repository::MergeMethodFor(const std::string& branch, sdk::MergeMethod wanted) {
  const json::array rules = RulesOf(branch);
  const auto is_allowed = [&](sdk::MergeMethod method) {
    return std::ranges::all_of(rules,
                               [&](const json::value& rule) { return Allows(rule, method); });
  };
  if (is_allowed(wanted)) return wanted;
  const json::value row = client().Get(Path(""));
  const std::vector<sdk::MergeMethod> methods = rest::MergeMethodsIn(JsonView(&row));
  const auto other = std::ranges::find_if(methods, is_allowed);
  return other == methods.end() ? wanted : *other;
}

// Only an administrator may read classic protection, and only such a one's merge passes over it.
bool Repository::WantsLatestBase(const std::string& branch) {
  const auto is_strict = [](const json::value& rule) {
    return JsonView(&rule)["parameters"]["strict_required_status_checks_policy"].is_true();
  };
  return std::ranges::any_of(RulesOf(branch), is_strict) || strict_branches_.Get(branch, [&] {
    const json::value checks = client().GetIfAllowed(
        Path("/branches/" + rest::PercentEncoded(branch) + "/protection/required_status_checks"));
    return JsonView(&checks)["strict"].is_true();
  });
}

std::string Repository::CheckedPull(std::int64_t number) {
  const std::scoped_lock lock(pulls_mutex_);
  if (!known_pulls_.contains(number)) client().Get(rest::PullPath(*this, number));
  known_pulls_.insert(number);
  return std::to_string(number);
}

void Repository::WarnThatActionsAreHidden() {
  if (has_warned_of_actions_.test_and_set()) return;
  client().Warn(
      "the token may not read Actions, so a run that a newer one replaced still holds "
      "up a merge. Give it that permission");
}

}  // namespace bottega::github
