#include "github_api/workflows.hpp"

#include <algorithm>

namespace bottega::github {
namespace {

std::int64_t SuiteOf(JsonView run) { return run["check_suite_id"].number().value_or(0); }

// A run that was skipped as a whole, as for a label, says nothing of the one before it.
bool Supersedes(JsonView later, JsonView run) {
  return SuiteOf(later) > SuiteOf(run) && ResultOf(later) != "skipped" &&
         later["workflow_id"].number() == run["workflow_id"].number() &&
         later["event"].text() == run["event"].text();
}

/// For a token that may not read Actions. A suite does not name its workflow.
std::vector<WorkflowRun> SuitesOn(Repository& repository, const std::string& commit) {
  const std::string path = "/commits/" + commit + "/check-suites?" + repository.PageQuery();
  std::vector<WorkflowRun> runs;
  for (const json::value& row : repository.client().GetAll(repository.Path(path), "check_suites")) {
    const JsonView suite(&row);
    // Any other app that may write checks gets a suite, which stays queued if it has none to write.
    if (suite["app"]["slug"].text() == kActionsApp)
      runs.push_back({.suite = IdOf(suite), .name = "a workflow", .result = ResultOf(suite)});
  }
  if (!runs.empty()) repository.WarnThatActionsAreHidden();
  return runs;
}

}  // namespace

std::string ResultOf(JsonView row) {
  return (row["status"].text() == "completed" ? row["conclusion"] : row["status"]).string();
}

bool IsFailure(std::string_view result) {
  return result == "failure" || result == "error" || result == "timed_out" ||
         result == "startup_failure";
}

bool WasCutShort(std::string_view result) { return result == "cancelled" || result == "stale"; }

bool IsUnderWay(std::string_view result) {
  return result == "requested" || result == "pending" || result == "queued" ||
         result == "in_progress";
}

std::vector<WorkflowRun> WorkflowRunsOn(Repository& repository, const std::string& commit) {
  const std::string path = "/actions/runs?" + repository.PageQuery() + "&head_sha=" + commit;
  const auto rows = repository.client().GetAllIfAllowed(repository.Path(path), "workflow_runs");
  if (!rows) return SuitesOn(repository, commit);
  std::vector<WorkflowRun> runs;
  for (const json::value& row : *rows) {
    const JsonView run(&row);
    runs.push_back(
        {IdOf(run), SuiteOf(run), run["name"].string(), run["html_url"].string(), ResultOf(run)});
    for (const json::value& other : *rows) {
      if (Supersedes(JsonView(&other), run))
        runs.back().later_suites.insert(SuiteOf(JsonView(&other)));
    }
  }
  std::ranges::sort(runs, {}, &WorkflowRun::suite);
  return runs;
}

}  // namespace bottega::github
