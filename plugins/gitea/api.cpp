#include "api.hpp"

#include "quirks.hpp"
#include "server.hpp"

namespace bottega::gitea {
namespace {

/// Gitea sets no limit, but a proxy in front of it often refuses a request of a megabyte.
constexpr std::size_t kBodyCharacters = 100000;
/// The user that Actions jobs act as. The API marks no other account as a bot.
constexpr std::int64_t kActionsUser = -2;

std::int64_t IdIn(const json::value& row) { return JsonView(&row)["id"].number().value_or(0); }

}  // namespace

Api::Api(const sdk::Host& host, const sdk::Remote& remote)
    : path_(rest::RepositoryPath(remote)),
      owner_(rest::OwnerOf(remote)),
      client_(host, WithQuirks(rest::MakeCurlTransport(host, EndpointFor(remote))),
              {.name = remote.host,
               .sign_in_hint =
                   "give " + remote.host +
                   " a token with the scopes write:repository, write:issue and read:user"}) {}

std::size_t Api::max_body_characters() const { return kBodyCharacters; }

json::array Api::List(const std::string& suffix, const std::string& query) {
  return client_.GetAll(Path(suffix + "?" + PageQuery() + query));
}

std::string Api::Account() {
  const std::scoped_lock lock(account_mutex_);
  if (account_.empty()) {
    const json::value user = client_.Get("user");
    account_ = JsonView(&user)["login"].string();
  }
  return account_;
}

// Only an administrator may ask for someone's permission. Those who can be assigned are the owner,
// the writers and the teams' members; the other list adds people who were invited to read.
bool Api::IsCollaborator(const std::string& login) {
  const auto fetch = [&] {
    const auto logins = std::make_shared<std::set<std::string>>();
    for (const json::array& users : {client_.GetAll(Path("/assignees")), List("/collaborators")}) {
      for (const json::value& user : users) logins->insert(JsonView(&user)["login"].string());
    }
    return logins;
  };
  return collaborators_.Get("", fetch)->contains(login);
}

sdk::Author Api::AuthorOf(JsonView row) {
  // What was imported from another forge is put down to whoever imported it.
  if (!row["original_author"].text().empty()) return {.login = row["original_author"].string()};
  const std::string login = row["user"]["login"].string();
  return {.login = login,
          .is_bot = row["user"]["id"].number() == kActionsUser,
          .is_collaborator = IsCollaborator(login)};
}

bool Api::WantsLatestBase(const std::string& branch) {
  const bool says_so = strict_branches_.Get(branch, [&] {
    const json::value row = client_.GetIfAllowed(Path("/branches/" + rest::PercentEncoded(branch)));
    const std::string name = JsonView(&row)["effective_branch_protection_name"].string();
    if (name.empty()) return false;
    const json::value rule =
        client_.GetIfAllowed(Path("/branch_protections/" + rest::PercentEncoded(name)));
    return JsonView(&rule)["block_on_outdated_branch"].is_true();
  });
  const std::scoped_lock lock(refusals_mutex_);
  return says_so || refused_for_age_.contains(branch);
}

void Api::LearnThatItWantsLatestBase(const std::string& branch) {
  const std::scoped_lock lock(refusals_mutex_);
  refused_for_age_.insert(branch);
}

json::array Api::AllLabels() {
  json::array labels = List("/labels");
  // There are none when the owner is a person, or the token may not read organizations.
  const json::array shared =
      client_.GetAllIfAllowed("orgs/" + rest::PercentEncoded(owner_) + "/labels?" + PageQuery())
          .value_or(json::array());
  labels.insert(labels.end(), shared.begin(), shared.end());
  return labels;
}

json::array Api::LabelReferences(const sdk::Strings& names) {
  json::array ids;
  if (names.empty()) return ids;
  const std::scoped_lock lock(making_mutex_);
  json::array labels = AllLabels();
  for (const std::string& name : names) {
    std::optional<json::value> label = rest::RowWith(labels, "name", name);
    if (!label) {
      label = client_.SendOnce("POST", Path("/labels"),
                               json::object{{"name", name}, {"color", "#ededed"}},
                               [&] { return rest::RowWith(AllLabels(), "name", name); });
      labels.push_back(*label);
    }
    ids.push_back(IdIn(*label));
  }
  return ids;
}

std::string Api::LabelInPath(const std::string& name) {
  const auto label = rest::RowWith(AllLabels(), "name", name);
  return label ? std::to_string(IdIn(*label)) : "";
}

// Given a name that two labels share, Gitea lists only the issues that have both.
bool Api::CanListBy(const std::string& label) {
  const auto is_it = [&](const json::value& row) { return JsonView(&row)["name"].text() == label; };
  return RepositoryApi::CanListBy(label) && std::ranges::count_if(AllLabels(), is_it) == 1;
}

json::value Api::MilestoneReference(const std::string& title) {
  if (title.empty()) return 0;
  const std::scoped_lock lock(making_mutex_);
  const auto look = [&] {
    return rest::RowWith(List("/milestones", "&state=all"), "title", title);
  };
  if (const auto milestone = look()) return IdIn(*milestone);
  return IdIn(client_.SendOnce("POST", Path("/milestones"), json::object{{"title", title}}, look));
}

}  // namespace bottega::gitea
