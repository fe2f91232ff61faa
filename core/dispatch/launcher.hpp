// A launcher is a program in front of a harness or a test run: it confines the job, or runs it
// elsewhere.
#pragma once

#include "core/dispatch/job_rules.hpp"
#include "core/engine/history.hpp"
#include "core/engine/stops.hpp"
#include "core/process/supervise.hpp"

namespace bottega {

/// The name with which a user asks for no launcher, and for no limit on where a job writes.
inline constexpr const char* kNoLauncher = "none";

inline bool IsLauncher(const std::string& name) { return !name.empty() && name != kNoLauncher; }

/// Tries the launcher, and returns the restrictions that it enforces. Refuses a launcher that is
/// missing or does not work. With no name, there is nothing to try.
Strings CheckLauncher(const Paths& paths, const std::string& name,
                      const Environment& variables = {});

struct Launching {
  std::string launcher;   ///< Empty for none.
  Environment variables;  ///< For the launcher, beside bottega's own.
  Reach reach;
  bool is_confined = false;  ///< The harness's own sandbox or the launcher confines the job.
};

/// As Supervise, behind the launcher if there is one, and with its writes limited. The job's
/// worktree must have a view.
Ending Launch(const JobContext& job, const Launching& launching, Job process,
              Supervision supervision);

/// The stop for a job that ended with EndCause::kLost.
engine::Stop StopForLost(const Ending& ending);

/// A command's launcher failed, which says nothing about the work.
class LauncherError : public Error {
 public:
  explicit LauncherError(engine::Stop stop)
      : Error(ErrorKind::kStopped, stop.detail, stop.hint), stop_(std::move(stop)) {}
  const engine::Stop& stop() const { return stop_; }

 private:
  engine::Stop stop_;
};

}  // namespace bottega
