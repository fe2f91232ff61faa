#pragma once

#include "core/dispatch/launcher.hpp"
#include "core/host/harness.hpp"
#include "core/process/keeper.hpp"

namespace bottega {

inline constexpr const char* kEventsFile = "events.jsonl";
inline constexpr const char* kErrorsFile = "stderr.log";

/// How an agent's process went. All its text is masked and valid UTF-8.
struct Transcript {
  Ending ending;
  sdk::Result result;
  std::string stderr_tail;
  int lines_too_long = 0;
};

struct Streaming {
  fs::path run_dir;
  std::string_view prompt;
  double idle_seconds = 0;
  Launching launching;
  Activity activity;
};

/// Runs the job, streaming its output to events.jsonl and stderr.log and through the plugin.
Transcript StreamAgent(const JobContext& job, const Job& process, HarnessSession& session,
                       const Streaming& streaming);

/// Reads events.jsonl again, after a crash. Nothing unless the agent had given its result.
std::optional<Transcript> ReplayAgent(const JobContext& job, HarnessSession& session,
                                      const fs::path& run_dir);

}  // namespace bottega
