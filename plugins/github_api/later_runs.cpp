#include "github_api/later_runs.hpp"

#include <algorithm>

namespace bottega::github {
namespace {

/// A job that is cancelled early keeps the name in its workflow's file. "test" and
/// "test (${{ matrix.os }})" run as "test (linux)", and a called workflow "ci" as "ci / test".
bool ExpandsTo(const std::string& early_name, const std::string& name) {
  const std::size_t expression = early_name.find("${{");
  if (expression != std::string::npos) return name.starts_with(early_name.substr(0, expression));
  return name.starts_with(early_name + " (") || name.starts_with(early_name + " / ");
}

}  // namespace

LaterRuns::LaterRuns(const WorkflowRun& earlier, const std::vector<Reported>& jobs) {
  std::set<std::int64_t> whole = earlier.later_suites;
  for (const Reported& job : jobs) {
    if (!earlier.later_suites.contains(job.suite)) continue;
    (job.result == "skipped" ? skipped_ : ran_).insert(job.check.name);
    if (job.result == "skipped" || WasCutShort(job.result)) whole.erase(job.suite);
  }
  has_whole_run_ = !whole.empty();
}

bool LaterRuns::Replace(const Reported& earlier_job) const {
  const std::string& name = earlier_job.check.name;
  if (ran_.contains(name)) return true;
  if (IsFailure(earlier_job.result) || IsUnderWay(earlier_job.result)) return false;
  if (has_whole_run_) return true;
  const auto is_its_expansion = [&](const std::string& later) { return ExpandsTo(name, later); };
  return !skipped_.contains(name) && std::ranges::any_of(ran_, is_its_expansion);
}

}  // namespace bottega::github
