#include "github_api/checks.hpp"

#include "github_api/later_runs.hpp"
#include "github_api/workflows.hpp"
#include "rest/job_log.hpp"
#include "rest/log_tail.hpp"

namespace bottega::github {
namespace {

constexpr std::string_view kRunPrefix = "run/";
constexpr std::string_view kJobPrefix = "job/";

// A check that was cancelled or awaits approval says nothing of the code, so it waits for a person.
// Beside a failure, a cancelled one is neutral: a job's failure cancels its siblings.
sdk::Check CheckOf(Reported reported, bool has_any_failed) {
  using enum sdk::CheckState;
  sdk::Check& check = reported.check;
  const std::string& result = reported.result;
  const bool was_cut_short = WasCutShort(result);
  if (result == "success") {
    check.state = kPassed;
  } else if (IsFailure(result)) {
    check.state = kFailed;
  } else if (result == "neutral" || result == "skipped" || (was_cut_short && has_any_failed)) {
    check.state = kNeutral;
  } else if (was_cut_short) {
    check.name += " (cancelled; see why, and run it again)";
  } else if (result == "action_required") {
    check.name += " (awaits someone's approval)";
  }
  return std::move(check);
}

std::string SummaryOf(JsonView output) {
  const std::string title = output["title"].string();
  const std::string summary = output["summary"].string();
  return title + (title.empty() || summary.empty() ? "" : "\n\n") + summary;
}

Reported ReportedIn(JsonView row, std::string_view prefix, std::int64_t suite) {
  return {{.id = std::string(prefix) + std::to_string(IdOf(row)),
           .name = row["name"].string(),
           .url = row["html_url"].string(),
           .summary = SummaryOf(row["output"])},
          ResultOf(row),
          suite};
}

std::optional<json::array> CheckRunRows(Repository& repository, const std::string& commit) {
  return repository.client().GetAllIfAllowed(
      repository.Path("/commits/" + commit + "/check-runs?" + repository.PageQuery()),
      "check_runs");
}

/// The check runs or, for a token that cannot read those, the jobs of `runs`.
std::vector<Reported> JobsOn(Repository& repository, const std::string& commit,
                             const std::vector<WorkflowRun>& runs) {
  std::vector<Reported> jobs;
  if (const auto rows = CheckRunRows(repository, commit)) {
    for (const json::value& row : *rows)
      jobs.push_back(ReportedIn(JsonView(&row), kRunPrefix, IdOf(JsonView(&row)["check_suite"])));
    return jobs;
  }
  for (const WorkflowRun& run : runs) {
    const std::string path =
        "/actions/runs/" + std::to_string(run.id) + "/jobs?" + repository.PageQuery();
    for (const json::value& row : repository.client().GetAll(repository.Path(path), "jobs"))
      jobs.push_back(ReportedIn(JsonView(&row), kJobPrefix, run.suite));
  }
  return jobs;
}

/// Actions says "cancelled" of a job that ran out of time too, and tells why only in an annotation.
void NoteTimeout(Repository& repository, Reported& job) {
  if (job.result != "cancelled" || !job.check.id.starts_with(kRunPrefix)) return;
  const std::string path =
      "/check-runs/" + job.check.id.substr(kRunPrefix.size()) + "/annotations?";
  const auto rows =
      repository.client().GetAllIfAllowed(repository.Path(path + repository.PageQuery()));
  for (const json::value& row : rows.value_or(json::array())) {
    const std::string_view message = JsonView(&row)["message"].text();
    if (message.find("exceeded the maximum execution time") == std::string_view::npos) continue;
    job.result = "timed_out";
    job.check.summary = message;
  }
}

Reported RunAsCheck(const WorkflowRun& run) {
  Reported own{{.id = "workflow/" + std::to_string(run.suite), .name = run.name, .url = run.url},
               run.result,
               run.suite};
  if (!IsFailure(run.result)) return own;
  own.check.summary = "The workflow failed outside any job.";
  // The workflow has started since, so an agent would find nothing to fix.
  if (!run.later_suites.empty()) {
    own.result = "waiting";
    own.check.name += " (failed to start, and later runs skipped jobs)";
  }
  return own;
}

// A run has no job while it awaits approval or its turn, nor when its file is wrong, and a job that
// needs others appears only after them. Then the run itself stands as a check.
void AddRun(const WorkflowRun& run, std::vector<Reported>& all) {
  const auto holds_up = [&](const Reported& job) {
    const sdk::CheckState state = CheckOf(job, false).state;
    return job.suite == run.suite &&
           (state == sdk::CheckState::kPending || state == sdk::CheckState::kFailed);
  };
  bool is_accounted_for = std::ranges::any_of(all, holds_up);
  for (const std::int64_t suite : run.later_suites) {
    const LaterRun later(suite, all);
    is_accounted_for |= later.is_whole();
    std::erase_if(
        all, [&](const Reported& job) { return job.suite == run.suite && later.Replaces(job); });
  }
  if (is_accounted_for && !IsUnderWay(run.result)) return;
  Reported own = RunAsCheck(run);
  if (holds_up(own) && std::ranges::none_of(all, holds_up)) all.push_back(std::move(own));
}

// The combined state is "pending" even when there is no status, so only the rows count.
void AddStatuses(Repository& repository, const std::string& commit, std::vector<Reported>& all) {
  const std::string path = "/commits/" + commit + "/status?" + repository.PageQuery();
  for (const json::value& row : repository.client().GetAll(repository.Path(path), "statuses")) {
    const JsonView status(&row);
    all.push_back({{.id = "status/" + std::to_string(IdOf(status)),
                    .name = status["context"].string(),
                    .url = status["target_url"].string(),
                    .summary = status["description"].string()},
                   status["state"].string()});
  }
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
                                       rest::kWholeLogBytes);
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
  const std::vector<WorkflowRun> runs = WorkflowRunsOn(repository, encoded);
  std::vector<Reported> all = JobsOn(repository, encoded, runs);
  for (Reported& job : all) NoteTimeout(repository, job);
  for (const WorkflowRun& run : runs) AddRun(run, all);
  AddStatuses(repository, encoded, all);
  const bool has_any_failed = std::ranges::any_of(all, IsFailure, &Reported::result);
  sdk::Checks listed;
  for (Reported& reported : all)
    listed.checks.push_back(CheckOf(std::move(reported), has_any_failed));
  return listed;
}

sdk::CheckLog LogOf(Repository& repository, const std::string& check) {
  if (!check.starts_with(kRunPrefix) && !check.starts_with(kJobPrefix)) return {};
  // A job of Actions has the id of its check run.
  const std::string id = rest::CheckedNumber(check.substr(check.find('/') + 1));
  if (check.starts_with(kJobPrefix)) return rest::JobLogOf(JobLog(repository, id));
  const json::value row = repository.client().Get(repository.Path("/check-runs/" + id));
  const JsonView run(&row);
  const std::string log = run["app"]["slug"].text() == kActionsApp ? JobLog(repository, id) : "";
  if (log.empty()) return {rest::TailOf(run["output"]["text"].text())};
  return rest::JobLogOf(log);
}

bool CanReadCheckRuns(Repository& repository, const std::string& commit) {
  return CheckRunRows(repository, rest::PercentEncoded(commit)).has_value();
}

}  // namespace bottega::github
