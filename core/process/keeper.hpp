// The keeper is bottega, run again, standing between bottega and an agent or a test run. When the
// job ends, runs out of time or loses bottega, the keeper ends every process that the job started.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>

#include "core/process/path_rules.hpp"
#include "core/system/environment.hpp"

namespace bottega {

/// The keeper's whole command line. It does not say "bottega", so that `pkill -9 -f bottega`
/// spares the one process that can clean up afterwards.
inline constexpr const char* kKeeperName = "agent-keeper";

/// After stdin, stdout and stderr, which go on to the job, the keeper is started with:
/// A socket. End of input means stop; the report goes here. A byte says that the job will hear of a
/// stop by itself, and is to be given time to act on it.
inline constexpr int kKeeperLifeline = 3;
inline constexpr int kKeeperOrders = 4;  ///< A file that holds the Job.
inline constexpr int kKeeperLock = 5;    ///< Held until the last process has gone.

struct Job {
  std::vector<std::string> argv;
  std::string cwd;
  Environment environment;
  double timeout_seconds = 0;  ///< 0 for none.
  /// Outermost first. With none, or where the kernel cannot enforce them, it may write anywhere.
  PathRules path_rules;
};
BOOST_DESCRIBE_STRUCT(Job, (), (argv, cwd, environment, timeout_seconds, path_rules))

/// What enforces a job's path rules.
BOOST_DEFINE_ENUM_CLASS(Confinement, kNone, kMounts, kLandlock)

/// kIdle: silent for too long. kLingered: it gave its result and did not exit.
/// kLost: its launcher failed, so nothing is known of the job itself.
BOOST_DEFINE_ENUM_CLASS(EndCause, kExited, kNotStarted, kTimedOut, kIdle, kLingered, kInterrupted,
                        kLost)

struct Ending {
  EndCause cause = EndCause::kExited;
  int exit_code = 0;           ///< 128 + N when signal N ended it.
  std::string detail;          ///< Why it did not start, or was lost.
  std::string host;            ///< Where a launcher ran it.
  std::int64_t queued_ms = 0;  ///< How long that launcher took to start it.
  Confinement confinement = Confinement::kNone;
  std::string unprotected;    ///< Why it ran without its path rules, if it did.
  std::string refused_write;  ///< What to tell the user, if its output shows that one was refused.
  bool left_process = false;  ///< One that the keeper then had to end.
};
BOOST_DESCRIBE_STRUCT(Ending, (),
                      (cause, exit_code, detail, confinement, unprotected, left_process))

/// The keeper's main(). A program that supervises jobs calls it when argv[0] is kKeeperName.
int KeeperMain();

}  // namespace bottega
