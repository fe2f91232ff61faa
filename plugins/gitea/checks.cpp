#include "checks.hpp"

#include "rest/job_log.hpp"

namespace bottega::gitea {
namespace {

sdk::CheckState CheckStateOf(std::string_view status) {
  if (status == "success") return sdk::CheckState::kPassed;
  if (status == "failure" || status == "error") return sdk::CheckState::kFailed;
  if (status == "warning" || status == "skipped") return sdk::CheckState::kNeutral;
  return sdk::CheckState::kPending;
}

/// Actions give a path, without the server.
std::string PageOf(JsonView status) {
  std::string target = status["target_url"].string();
  if (!target.starts_with('/')) return target;
  const std::string own = status["url"].string();
  return own.substr(0, own.find('/', own.find("//") + 2)) + target;
}

/// Nothing where there is no such list: Actions are off, or this server's API lacks them.
json::array ActionsRows(Api& api, const std::string& suffix, const std::string& query,
                        const std::string& key) {
  return api.client()
      .GetAllIfAllowed(api.Path("/actions" + suffix + "?" + api.PageQuery() + query), key)
      .value_or(json::array());
}

/// "/actions/runs/3/jobs/0", from the address of a job's page. Its numbers are not the API's ids.
std::string_view JobPage(std::string_view url) {
  return url.substr(std::min(url.rfind("/actions/runs/"), url.size()));
}

std::optional<std::int64_t> JobAt(Api& api, const std::string& commit, std::string_view page) {
  for (const json::value& run :
       ActionsRows(api, "/runs", "&head_sha=" + rest::PercentEncoded(commit), "workflow_runs")) {
    if (!page.starts_with(std::string(JobPage(JsonView(&run)["html_url"].text())) + "/")) continue;
    const std::string jobs = "/runs/" + std::to_string(JsonView(&run)["id"].count()) + "/jobs";
    for (const json::value& job : ActionsRows(api, jobs, "", "jobs")) {
      if (JobPage(JsonView(&job)["html_url"].text()) == page) return JsonView(&job)["id"].number();
    }
  }
  return std::nullopt;
}

}  // namespace

sdk::Checks ChecksOn(Api& api, const std::string& commit) {
  const std::string path =
      "/commits/" + rest::PercentEncoded(commit) + "/status?" + api.PageQuery();
  sdk::Checks listed;
  for (const json::value& row : api.client().GetAll(api.Path(path), "statuses")) {
    const JsonView status(&row);
    listed.checks.push_back({.id = commit + "/" + std::to_string(status["id"].count()),
                             .name = status["context"].string(),
                             .state = CheckStateOf(status["status"].text()),
                             .url = PageOf(status),
                             .summary = status["description"].string()});
  }
  return listed;
}

sdk::CheckLog LogOf(Api& api, const std::string& check) {
  const std::string commit = check.substr(0, check.find('/'));
  const std::vector<sdk::Check> checks = ChecksOn(api, commit).checks;
  const auto found = std::ranges::find(checks, check, &sdk::Check::id);
  if (found == checks.end() || JobPage(found->url).empty()) return {};
  const auto job = JobAt(api, commit, JobPage(found->url));
  if (!job) {
    api.client().Warn("the log of " + found->name + " is left out: this server's API gives none");
    return {};
  }
  try {
    const std::string path = api.Path("/actions/jobs/" + std::to_string(*job) + "/logs");
    return rest::JobLogOf(api.client().GetText(path, rest::kWholeLogBytes));
  } catch (const rest::HttpError& error) {
    if (error.status() != BOTTEGA_NOT_FOUND) throw;
    return {};  // It never started, or its log has expired.
  }
}

}  // namespace bottega::gitea
