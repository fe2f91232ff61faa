// The runs of Actions' workflows on one commit.
#pragma once

#include "github_api/repository.hpp"

namespace bottega::github {

struct WorkflowRun {
  std::int64_t id = 0;
  std::int64_t suite = 0;  ///< The check suite that holds its jobs.
  std::string name;
  std::string url;
  std::string result;                   ///< See ResultOf.
  std::set<std::int64_t> later_suites;  ///< Of its workflow's later runs, for the same event.
};

/// Of a workflow run, a job, a check run or a check suite: its conclusion, or else its status.
std::string ResultOf(JsonView row);
bool IsFailure(std::string_view result);
bool WasCutShort(std::string_view result);
/// Whether it will end without a person's help.
bool IsUnderWay(std::string_view result);

/// A run comes before its later ones. `commit` is percent-encoded.
std::vector<WorkflowRun> WorkflowRunsOn(Repository& repository, const std::string& commit);

}  // namespace bottega::github
