#include "core/process/keeper.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include <bottega/json.hpp>

#include "core/process/child.hpp"
#include "core/process/landlock.hpp"
#include "core/process/mounts.hpp"
#include "core/system/clock.hpp"
#include "core/system/error.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/text.hpp"

namespace bottega {
namespace {

constexpr double kGraceSeconds = 3;
constexpr double kPatienceSeconds = kGraceSeconds + 5;

/// Runs in the forked child, and reports on `failure` why it could not become the job.
[[noreturn]] void BecomeJob(const Job& job, const std::string& program, Confinement confinement,
                            const Descriptor& failure) {
  ::setpgid(0, 0);
  try {
    if (confinement == Confinement::kMounts) EnterMounts(job.path_rules);
    if (confinement == Confinement::kLandlock) EnterLandlock(job.path_rules);
  } catch (const std::exception& error) {
    failure.Write(error.what());
    ::_exit(127);
  }
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  const sigset_t none = SignalSet({});
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  const std::vector<std::string> assignments = AssignmentsOf(job.environment);
  if (::chdir(job.cwd.c_str()) == 0) {
    ::execvpe(program.c_str(), PointersTo(job.argv).data(), PointersTo(assignments).data());
  }
  failure.Write(SystemError("start " + job.argv.front()).what());
  ::_exit(127);
}

pid_t StartJob(const Job& job, Confinement confinement) {
  const auto program = FindProgram(job.argv.at(0), job.environment);
  if (!program) throw Failed(job.argv.front() + " is not on PATH");
  Pipe failure = Pipe::Make();
  const pid_t pid = ::fork();
  if (pid < 0) throw SystemError("start " + job.argv.front());
  if (pid == 0) BecomeJob(job, *program, confinement, failure.writer);
  failure.writer.Close();
  if (const std::string reason = failure.reader.ReadAll(); !reason.empty()) throw Failed(reason);
  return pid;
}

/// As a subreaper, the keeper inherits each orphan, so killing its own children until none is left
/// reaches every descendant, whatever session it moved to. A child's pid is not reused until it is
/// waited for, so no stranger is ever signalled. Says whether any was still running.
bool KillDescendants() {
  for (bool has_killed = false;;) {
    const pid_t reaped = ::waitpid(-1, nullptr, WNOHANG);
    if (reaped < 0) return has_killed;
    if (reaped > 0) continue;
    std::vector<pid_t> killed;
    for (const ProcessEntry& process : ListProcesses()) {
      if (process.parent != ::getpid()) continue;
      if (::kill(process.pid, SIGKILL) == 0) killed.push_back(process.pid);
    }
    if (killed.empty()) return has_killed;  // The rest belong to another user, through sudo.
    has_killed = true;
    for (const pid_t pid : killed) ::waitpid(pid, nullptr, 0);
  }
}

class Keeper {
 public:
  /// `temporary` is for a folder that has to outlast all of the job's processes.
  explicit Keeper(std::optional<TemporaryDirectory>& temporary) : temporary_(temporary) {
    const sigset_t handled = SignalSet({SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGPIPE});
    ::sigprocmask(SIG_BLOCK, &handled, nullptr);
    signals_ = Descriptor(::signalfd(-1, &handled, SFD_CLOEXEC), "the keeper's signals");
  }

  Ending Keep(const Job& job) {
    Ending ending = Start(job);
    ending.cause = Watch(Deadline::After(job.timeout_seconds), kKeeperLifeline);
    if (is_patient_) Watch(Deadline::After(kPatienceSeconds), -1);
    if (!exit_code_) {
      // On SIGTERM, a harness ends the commands that it started.
      ::kill(-job_, SIGTERM);
      Watch(Deadline::After(kGraceSeconds), -1);
    }
    ending.exit_code = exit_code_.value_or(128 + SIGKILL);
    return ending;
  }

 private:
  /// Starts the job under the first mechanism that the kernel allows. Mounts come first, as they
  /// also protect modes and single files, and let the job start a sandbox or a container.
  Ending Start(const Job& job) {
    Strings obstacles;
    for (const Confinement confinement : {Confinement::kMounts, Confinement::kLandlock}) {
      if (job.path_rules.empty()) break;
      try {
        const bool is_landlock = confinement == Confinement::kLandlock;
        job_ = StartJob(is_landlock ? WithUsableTemporaryFolder(job) : job, confinement);
        return {.confinement = confinement};
      } catch (const Error& error) {
        obstacles.emplace_back(error.what());
      }
    }
    job_ = StartJob(job, Confinement::kNone);
    return {.unprotected = Join(obstacles, ", and ")};
  }

  /// Under Landlock, nothing can be made directly in a /tmp that holds the checkout or the home.
  Job WithUsableTemporaryFolder(Job job) {
    const std::string named = ValueIn(job.environment, "TMPDIR");
    std::error_code absent;
    const fs::path folder = fs::canonical(named.empty() ? "/tmp" : named, absent);
    if (!absent && HoldsProtectedPath(job.path_rules, folder))
      job.environment["TMPDIR"] = temporary_.emplace(folder / "job").path();
    return job;
  }

  EndCause Watch(const Deadline& deadline, int lifeline) {
    while (!exit_code_) {
      if (deadline.passed()) return EndCause::kTimedOut;
      std::array<pollfd, 2> watched{{
          {.fd = lifeline, .events = POLLIN},
          {.fd = signals_.get(), .events = POLLIN},
      }};
      ::poll(watched.data(), watched.size(), deadline.PollTimeout());
      if (watched[0].revents != 0 && !TakeStopRequest(lifeline)) return EndCause::kInterrupted;
      if (watched[1].revents != 0 && NextSignal() != SIGCHLD) return EndCause::kInterrupted;
      Reap();
    }
    return EndCause::kExited;
  }

  /// Reads a request from bottega. False once the lifeline is closed.
  bool TakeStopRequest(int lifeline) {
    char request = 0;
    const bool is_stop_request = ::read(lifeline, &request, 1) == 1;
    is_patient_ = is_patient_ || is_stop_request;
    return is_stop_request;
  }

  int NextSignal() const {
    signalfd_siginfo info{};
    return ::read(signals_.get(), &info, sizeof info) > 0 ? static_cast<int>(info.ssi_signo) : 0;
  }

  void Reap() {
    int status = 0;
    for (pid_t pid = 0; (pid = ::waitpid(-1, &status, WNOHANG)) > 0;) {
      if (pid == job_) exit_code_ = ExitCodeOf(status);
    }
  }

  std::optional<TemporaryDirectory>& temporary_;
  Descriptor signals_;
  pid_t job_ = -1;
  bool is_patient_ = false;
  std::optional<int> exit_code_;
};

}  // namespace

int KeeperMain() {
  ::prctl(PR_SET_NAME, kKeeperName);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  for (const int fd : {kKeeperLifeline, kKeeperOrders, kKeeperLock}) {
    ::fcntl(fd, F_SETFD, FD_CLOEXEC);
  }
  Ending ending;
  std::optional<TemporaryDirectory> temporary;
  try {
    const auto job = sdk::Decode<Job>(Descriptor(kKeeperOrders, "the keeper's orders").ReadAll());
    ending = Keeper(temporary).Keep(job);
  } catch (const std::exception& error) {
    ending = {.cause = EndCause::kNotStarted, .exit_code = 127, .detail = error.what()};
  }
  ending.left_process = KillDescendants();
  const std::string report = sdk::Encode(ending);
  return ::write(kKeeperLifeline, report.data(), report.size()) < 0 ? 1 : 0;
}

}  // namespace bottega
