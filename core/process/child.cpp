#include "core/process/child.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <sstream>

#include "core/system/error.hpp"
#include "core/system/files.hpp"
#include "core/system/interrupt.hpp"

namespace bottega {
namespace {

class SpawnSettings {
 public:
  explicit SpawnSettings(const SpawnOptions& options) {
    // Copied above the targets first, or one dup2 could overwrite the source of the next.
    const int count = static_cast<int>(options.descriptors.size());
    for (const int source : options.descriptors) {
      sources_.emplace_back(::fcntl(source, F_DUPFD_CLOEXEC, count), "a descriptor for a child");
    }
    ::posix_spawn_file_actions_init(&actions_);
    int target = 0;
    for (const Descriptor& source : sources_) {
      ::posix_spawn_file_actions_adddup2(&actions_, source.get(), target++);
    }
    if (!options.cwd.empty()) {
      ::posix_spawn_file_actions_addchdir_np(&actions_, options.cwd.c_str());
    }

    // bottega ignores these two, and an ignored signal would stay so across exec.
    const sigset_t restored = SignalSet({SIGPIPE, SIGXFSZ});
    ::posix_spawnattr_init(&attributes_);
    ::posix_spawnattr_setsigdefault(&attributes_, &restored);
    const int flags = POSIX_SPAWN_SETSIGDEF | (options.new_session ? POSIX_SPAWN_SETSID : 0);
    ::posix_spawnattr_setflags(&attributes_, static_cast<short>(flags));
  }
  SpawnSettings(const SpawnSettings&) = delete;
  SpawnSettings& operator=(const SpawnSettings&) = delete;
  ~SpawnSettings() {
    ::posix_spawnattr_destroy(&attributes_);
    ::posix_spawn_file_actions_destroy(&actions_);
  }

  const posix_spawn_file_actions_t* actions() const { return &actions_; }
  const posix_spawnattr_t* attributes() const { return &attributes_; }

 private:
  std::vector<Descriptor> sources_;
  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
};

}  // namespace

Child::Child(const SpawnOptions& options) {
  const SpawnSettings settings(options);
  const std::vector<std::string> assignments = AssignmentsOf(options.environment);
  const int error =
      ::posix_spawn(&pid_, options.program.c_str(), settings.actions(), settings.attributes(),
                    PointersTo(options.argv).data(), PointersTo(assignments).data());
  if (error != 0) throw SystemError("start " + options.argv.front(), error);
  const int exited = static_cast<int>(::syscall(SYS_pidfd_open, pid_, 0));
  if (exited < 0) {
    const int cause = errno;
    Signal(SIGKILL);
    Wait();
    throw SystemError("watch " + options.argv.front(), cause);
  }
  exited_ = Descriptor(exited, "a child process");
}

Child::~Child() {
  if (pid_ > 0) Wait();
}

void Child::Signal(int signal) const {
  if (pid_ > 0) ::kill(pid_, signal);
}

int Child::Wait() {
  int status = 0;
  TEMP_FAILURE_RETRY(::waitpid(pid_, &status, 0));
  pid_ = -1;
  return ExitCodeOf(status);
}

int ExitCodeOf(int wait_status) {
  return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

std::vector<ProcessEntry> ListProcesses() {
  std::vector<ProcessEntry> processes;
  for (const fs::path& directory : ListDirectory("/proc")) {
    ProcessEntry process;
    if (!(std::istringstream(directory.filename()) >> process.pid)) continue;
    // "pid (name) state parent group session ...", where the name may hold anything.
    const std::string stat = TextIfThere(directory / "stat");
    std::istringstream fields(stat.substr(stat.rfind(')') + 1));
    char state = 0;
    pid_t group = 0;
    if (fields >> state >> process.parent >> group >> process.session) processes.push_back(process);
  }
  return processes;
}

Descendants::Descendants(pid_t ancestor) {
  const std::vector<ProcessEntry> all = ListProcesses();
  for (std::vector<pid_t> parents{ancestor}; !parents.empty();) {
    const pid_t parent = parents.back();
    parents.pop_back();
    for (const ProcessEntry& process : all) {
      if (process.parent != parent) continue;
      parents.push_back(process.pid);
      const int held = static_cast<int>(::syscall(SYS_pidfd_open, process.pid, 0));
      if (held >= 0) processes_.emplace_back(held, "a process");
    }
  }
}

void Descendants::Signal(int signal) const {
  for (const Descriptor& process : processes_)
    ::syscall(SYS_pidfd_send_signal, process.get(), signal, nullptr, 0);
}

}  // namespace bottega
