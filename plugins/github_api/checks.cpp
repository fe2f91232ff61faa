#include "github_api/checks.hpp"

#include "rest/log_tail.hpp"

namespace bottega::github {
namespace {

constexpr std::string_view kRunPrefix = "run/";

sdk::CheckState StateOfRun(JsonView run) {
  using enum sdk::CheckState;
  const std::string_view conclusion = run["conclusion"].text();
  if (run["status"].text() != "completed") return kPending;
  if (conclusion == "success") return kPassed;
  return conclusion == "neutral" || conclusion == "skipped" ? kNeutral : kFailed;
}

sdk::CheckState StateOfStatus(std::string_view state) {
  using enum sdk::CheckState;
  if (state == "success") return kPassed;
  return state == "pending" ? kPending : kFailed;
}

std::string SummaryOf(JsonView output) {
  const std::string title = output["title"].string();
  const std::string summary = output["summary"].string();
  return title + (title.empty() || summary.empty() ? "" : "\n\n") + summary;
}

bool HasRepeatedName(const json::array& runs) {
  std::set<std::string_view> names;
  for (const json::value& run : runs) names.insert(JsonView(&run)["name"].text());
  return names.size() < runs.size();
}

/// For each check suite that Actions made, its workflow and what set that off.
std::map<std::int64_t, std::string> WorkflowsOn(Repository& repository, const std::string& commit) {
  const std::string path = "/actions/runs?" + repository.PageQuery() + "&head_sha=" + commit;
  std::map<std::int64_t, std::string> workflows;
  for (const json::value& row :
       repository.client().GetAllIfAllowed(repository.Path(path), "workflow_runs")) {
    const JsonView run(&row);
    workflows[run["check_suite_id"].number().value_or(0)] =
        std::to_string(run["workflow_id"].number().value_or(0)) + " " + run["event"].string();
  }
  return workflows;
}

// A workflow that starts again on the same commit makes a new suite, and the old one's cancelled
// jobs stay. Going by name alone would let one workflow's "test" hide the failure of another's.
json::array LatestRuns(Repository& repository, const std::string& commit) {
  json::array runs = repository.client().GetAll(
      repository.Path("/commits/" + commit + "/check-runs?" + repository.PageQuery()),
      "check_runs");
  if (!HasRepeatedName(runs)) return runs;
  const std::map<std::int64_t, std::string> workflows = WorkflowsOn(repository, commit);
  const auto suite_of = [](const json::value& run) { return IdOf(JsonView(&run)["check_suite"]); };
  const auto is_superseded = [&](const json::value& run) {
    return std::ranges::any_of(runs, [&](const json::value& other) {
      return suite_of(other) > suite_of(run) && workflows.contains(suite_of(run)) &&
             workflows.contains(suite_of(other)) &&
             workflows.at(suite_of(run)) == workflows.at(suite_of(other)) &&
             JsonView(&run)["name"].text() == JsonView(&other)["name"].text();
    });
  };
  json::array latest;
  for (const json::value& run : runs) {
    if (!is_superseded(run)) latest.push_back(run);
  }
  return latest;
}

/// Empty when the job never started, or its log has expired.
std::string JobLog(Repository& repository, const std::string& job) {
  const Connection& connection = repository.connection();
  const auto left_out = [&](const std::string& why) {
    connection.host().Warn("a job's log is left out: " + why);
    return std::string();
  };
  if (!connection.why_no_logs().empty()) return left_out(connection.why_no_logs());
  try {
    return repository.client().GetText(repository.Path("/actions/jobs/" + job + "/logs"),
                                       rest::kCheckLogBytes);
  } catch (const rest::HttpError& error) {
    if (error.status() == BOTTEGA_NOT_FOUND) return {};
    if (error.http_status() != 403) throw;
    return left_out(error.what());
  }
}

}  // namespace

sdk::Checks ChecksOn(Repository& repository, const std::string& commit) {
  if (commit.empty()) throw sdk::Error(BOTTEGA_INVALID, "no commit is named");
  const std::string encoded = rest::PercentEncoded(commit);
  sdk::Checks listed;
  for (const json::value& row : LatestRuns(repository, encoded)) {
    const JsonView run(&row);
    listed.checks.push_back({.id = std::string(kRunPrefix) + std::to_string(IdOf(run)),
                             .name = run["name"].string(),
                             .state = StateOfRun(run),
                             .url = run["html_url"].string(),
                             .summary = SummaryOf(run["output"])});
  }
  // The combined state is "pending" even when there is no status, so only the rows count.
  const std::string path = "/commits/" + encoded + "/status?" + repository.PageQuery();
  for (const json::value& row : repository.client().GetAll(repository.Path(path), "statuses")) {
    const JsonView status(&row);
    listed.checks.push_back({.id = "status/" + std::to_string(IdOf(status)),
                             .name = status["context"].string(),
                             .state = StateOfStatus(status["state"].text()),
                             .url = status["target_url"].string(),
                             .summary = status["description"].string()});
  }
  return listed;
}

sdk::CheckLog LogOf(Repository& repository, const std::string& check) {
  if (!check.starts_with(kRunPrefix)) return {};
  const std::string id = rest::CheckedNumber(check.substr(kRunPrefix.size()));
  const json::value row = repository.client().Get(repository.Path("/check-runs/" + id));
  const JsonView run(&row);
  // A job of Actions has the id of its check run.
  const bool is_job = run["app"]["slug"].text() == "github-actions";
  const std::string log = is_job ? JobLog(repository, id) : "";
  return {log.empty() ? rest::TailOf(run["output"]["text"].text()) : log};
}

}  // namespace bottega::github
