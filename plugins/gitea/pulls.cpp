#include "pulls.hpp"

#include <strings.h>

#include <ctime>

#include "rest/comments.hpp"
#include "rest/pull_requests.hpp"
#include "rest/times.hpp"

namespace bottega::gitea {
namespace {

/// A draft is a pull request whose title starts with one of these, in either case.
constexpr std::array<std::string_view, 2> kDraftMarks{"WIP:", "[WIP]"};
/// How long after a push Gitea is taken to be still testing the merge.
constexpr std::int64_t kTestingSeconds = 5;
constexpr int kMergeAttempts = 12;

std::string WithoutDraftMark(const std::string& title) {
  for (const std::string_view mark : kDraftMarks) {
    if (strncasecmp(title.c_str(), std::string(mark).c_str(), mark.size()) != 0) continue;
    return title.substr(std::min(title.find_first_not_of(' ', mark.size()), title.size()));
  }
  return title;
}

std::string TitleFor(const std::string& title, bool draft) {
  return (draft ? std::string(kDraftMarks.front()) + " " : "") + rest::FittedTitle(title);
}

sdk::Pull PullFrom(JsonView row) {
  sdk::Pull pull = rest::PullFrom(row);
  if (pull.draft) pull.title = WithoutDraftMark(pull.title);
  pull.head = row["head"]["label"].string();  // "ref" changes when the branch is deleted.
  return pull;
}

bool IsFrom(JsonView row, JsonView repository, const std::string& branch) {
  return row["head"]["label"].text() == branch &&
         row["head"]["repo_id"].number() == repository["id"].number();
}

/// The commits that `head` has and `base` lacks; nothing when either is missing.
std::optional<std::int64_t> CountAhead(Api& api, const std::string& base, const std::string& head) {
  const auto comparison = api.client().Find(api.Path("/compare/" + rest::PercentEncoded(base) +
                                                     "..." + rest::PercentEncoded(head) +
                                                     "?files=false&stat=false&verification=false"));
  if (!comparison) return std::nullopt;
  return JsonView(&*comparison)["total_commits"].count();
}

std::optional<json::value> FindBranch(Api& api, const std::string& name) {
  return api.client().Find(api.Path("/branches/" + rest::PercentEncoded(name)));
}

std::string TipOf(Api& api, const std::string& name) {
  const std::optional<json::value> branch = FindBranch(api, name);
  if (!branch) throw sdk::Error(BOTTEGA_INVALID, "there is no branch " + name, "push it first");
  return JsonView(&*branch)["commit"]["id"].string();
}

bool IsHeldUpByRules(Api& api, JsonView row) {
  const json::value found = FindBranch(api, row["base"]["ref"].string()).value_or(nullptr);
  const JsonView branch(&found);
  if (!branch["protected"].is_true()) return false;
  if (!branch["user_can_merge"].is_true()) return true;
  const auto approves = [](const json::value& value) {
    const JsonView review(&value);
    return review["state"].text() == "APPROVED" && review["official"].is_true() &&
           !review["dismissed"].is_true();
  };
  const json::array reviews =
      api.List("/pulls/" + std::to_string(row["number"].count()) + "/reviews");
  return std::ranges::count_if(reviews, approves) < branch["required_approvals"].count();
}

// "mergeable" is false alike for a draft, for a conflict, and while the merge is being tested.
sdk::Mergeability MergeabilityOf(Api& api, JsonView row) {
  using enum sdk::Mergeability;
  if (row["state"].text() != "open") return kUnknown;
  if (row["draft"].is_true()) return kBlocked;
  if (row["mergeable"].is_true()) return IsHeldUpByRules(api, row) ? kBlocked : kMergeable;
  for (const JsonView changed : {row, row["head"]["repo"], row["base"]["repo"]}) {
    if (std::time(nullptr) - rest::SecondsOf(changed["updated_at"].text()) <= kTestingSeconds)
      return kUnknown;
  }
  // However slow the test is, a branch that holds all of its base cannot conflict with it.
  const auto behind = CountAhead(api, row["head"]["sha"].string(), row["base"]["ref"].string());
  return behind == 0 ? kUnknown : kConflicting;
}

/// False when Gitea says to try again later, which it also says of a conflict.
bool TryMerge(Api& api, const sdk::MergePull& request) {
  const json::object merge{{"Do", sdk::NameOf(request.method)},
                           {"head_commit_id", request.expected_head},
                           {"MergeTitleField", request.title},
                           {"MergeMessageField", request.message},
                           {"delete_branch_after_merge", false}};
  const rest::Client::Look look = [&]() -> std::optional<json::value> {
    const sdk::Pull pull = ReadPull(api, request.number);
    rest::RequireAsExpected(pull, request);
    if (pull.state != sdk::PullState::kMerged) return std::nullopt;
    return json::value();
  };
  try {
    api.client().SendOnce("POST", rest::PullPath(api, request.number) + "/merge", merge, look);
    return true;
  } catch (const rest::HttpError& error) {
    const std::string_view complaint = error.what();
    if (complaint.find("is behind the base") != std::string_view::npos)
      api.LearnThatItWantsLatestBase(request.expected_base);
    if (complaint.find("try again later") == std::string_view::npos) throw;
    return false;
  }
}

}  // namespace

sdk::Pull ReadPull(Api& api, std::int64_t number) {
  const json::value row = api.client().Get(rest::PullPath(api, number));
  return PullFrom(JsonView(&row));
}

sdk::Pull AssessPull(Api& api, std::int64_t number) {
  const json::value row = api.client().Get(rest::PullPath(api, number));
  sdk::Pull pull = PullFrom(JsonView(&row));
  pull.mergeability = MergeabilityOf(api, JsonView(&row));
  pull.needs_latest_base = pull.state == sdk::PullState::kOpen && api.WantsLatestBase(pull.base);
  return pull;
}

// Gitea cannot list by branch, and an old repository has thousands of closed ones. So of those that
// other people opened and that are closed, only the last page to change is read.
sdk::Pulls PullsFrom(Api& api, Api& head, const std::string& branch) {
  const json::value repository = head.client().Get(head.Path(""));
  const json::value recent =
      api.client().Get(api.Path("/pulls?" + api.PageQuery() + "&state=closed&sort=recentupdate"));
  const json::value open = api.List("/pulls", "&state=open");
  const json::value own =
      api.List("/pulls", "&state=closed&poster=" + rest::PercentEncoded(api.Account()));
  std::map<std::int64_t, sdk::Pull, std::greater<>> newest_first;
  for (const json::value* rows : {&recent, &open, &own}) {
    for (const JsonView row : JsonView(rows).items()) {
      if (IsFrom(row, JsonView(&repository), branch))
        newest_first[row["number"].count()] = PullFrom(row);
    }
  }
  sdk::Pulls found;
  for (auto& [number, pull] : newest_first) found.pulls.push_back(std::move(pull));
  return found;
}

sdk::Pull Open(Api& api, Api& head, const sdk::OpenPull& request) {
  const std::string title = TitleFor(request.title, request.draft);
  const json::value repository = head.client().Get(head.Path(""));
  const std::string owner = JsonView(&repository)["owner"]["login"].string();
  if (&head != &api && !JsonView(&repository)["fork"].is_true()) {
    throw sdk::Error(BOTTEGA_INVALID,
                     JsonView(&repository)["full_name"].string() + " is not a fork",
                     "fork the repository on the forge, and push there");
  }
  const std::string source = &head == &api ? request.head : owner + ":" + request.head;
  // Gitea would open an empty one. It fails to compare with a fork's branch, so the commit is
  // named: one that this repository lacks is new to the base.
  const std::string commit = TipOf(head, request.head);
  if (CountAhead(api, TipOf(api, request.base), commit) == 0)
    throw sdk::Error(BOTTEGA_INVALID, source + " has no commit that " + request.base + " lacks");

  const rest::Client::Look look = [&]() -> std::optional<json::value> {
    for (const json::value& row : api.List("/pulls", "&state=open")) {
      if (IsFrom(JsonView(&row), JsonView(&repository), request.head) &&
          JsonView(&row)["base"]["ref"].text() == request.base)
        return row;
    }
    return std::nullopt;
  };
  const json::object pull{{"head", source},
                          {"base", request.base},
                          {"title", title},
                          {"body", rest::Fitted(request.body, api.max_body_characters())}};
  const json::value row = api.client().SendOnce("POST", api.Path("/pulls"), pull, look);
  return PullFrom(JsonView(&row));
}

sdk::Pull Edit(Api& api, const sdk::EditPull& request) {
  const sdk::Pull before = ReadPull(api, request.number);
  json::object changes;
  if (request.title || request.draft) {
    changes["title"] =
        TitleFor(request.title.value_or(before.title), request.draft.value_or(before.draft));
  }
  if (request.body) changes["body"] = rest::Fitted(*request.body, api.max_body_characters());
  if (request.closed && *request.closed != (before.state != sdk::PullState::kOpen))
    changes["state"] = *request.closed ? "closed" : "open";
  if (request.base && *request.base != before.base) {
    TipOf(api, *request.base);  // Refuses a branch that is missing.
    changes["base"] = *request.base;
  }
  if (!changes.empty()) api.client().Send("PATCH", rest::PullPath(api, request.number), changes);
  rest::ChangeLabels(api, std::to_string(request.number), request.add_labels,
                     request.remove_labels);
  sdk::Pull after = ReadPull(api, request.number);
  if (request.draft.value_or(after.draft) == after.draft) return after;
  throw sdk::Error(BOTTEGA_UNSUPPORTED, "this server has marks of its own for a draft",
                   "change the title's start by hand: " + after.url);
}

sdk::Pull Merge(Api& api, const sdk::MergePull& request) {
  for (int attempt = 1;; ++attempt) {
    sdk::Pull pull = AssessPull(api, request.number);
    rest::RequireAsExpected(pull, request);
    if (pull.state == sdk::PullState::kMerged) return pull;
    if (attempt > kMergeAttempts) {
      throw sdk::Error(BOTTEGA_UNAVAILABLE,
                       "the forge is still testing whether " + pull.url + " merges",
                       "run the command again");
    }
    if (!TryMerge(api, request)) api.client().Pause(0.25 * attempt);
  }
}

}  // namespace bottega::gitea
