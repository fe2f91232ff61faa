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

LaterRun::LaterRun(std::int64_t suite, const std::vector<Reported>& jobs) {
  for (const Reported& job : jobs) {
    if (job.suite != suite) continue;
    (job.result == "skipped" ? skipped_ : ran_).insert(job.check.name);
    if (job.result == "skipped" || WasCutShort(job.result)) is_whole_ = false;
  }
}

bool LaterRun::Replaces(const Reported& earlier_job) const {
  const std::string& name = earlier_job.check.name;
  if (ran_.contains(name)) return true;
  if (IsFailure(earlier_job.result) || IsUnderWay(earlier_job.result)) return false;
  if (is_whole_) return true;
  const auto is_part_of_it = [&](const std::string& later) {
    return later == name || ExpandsTo(name, later);
  };
  return std::ranges::any_of(ran_, is_part_of_it) && std::ranges::none_of(skipped_, is_part_of_it);
}

}  // namespace bottega::github
