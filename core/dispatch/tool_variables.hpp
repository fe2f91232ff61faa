// The variables with which a job's build and test tools run: profiles/tool-variables.json.
#pragma once

#include "core/dispatch/job_context.hpp"

namespace bottega {

enum class JobKind { kSetup, kAgent, kTests };

struct ToolJob {
  JobKind kind = JobKind::kSetup;
  fs::path worktree;
  std::string line;       ///< The job's shell command, if it has one.
  Environment additions;  ///< On top of the additions for `kind`.
};

/// Keeps the job's tools apart from the user's own builds, and for tests turns off caches of
/// results.
///
/// An addition to a variable changes nothing else. If the project's scripts assign the variable,
/// wrappers on PATH add to it again when a program that reads it starts. If they would notice that
/// it is set, as `?=` does, only the wrappers add to it.
void SetToolVariables(const JobContext& job, const ToolJob& tool_job, Environment& environment);

}  // namespace bottega
