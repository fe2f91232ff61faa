#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "core/system/descriptor.hpp"
#include "core/system/environment.hpp"

namespace bottega {

struct SpawnOptions {
  std::string program;  ///< A path.
  std::vector<std::string> argv;
  std::string cwd;
  Environment environment;
  std::vector<int> descriptors;  ///< The child's 0, 1, 2 and so on.
  bool new_session = false;
};

/// Owns a child process, and waits for it when destroyed. Its pid cannot be reused before that
/// wait, so a signal sent through this class never reaches another process.
class Child {
 public:
  explicit Child(const SpawnOptions& options);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  pid_t pid() const { return pid_; }
  /// Readable once the child has exited.
  int exit_descriptor() const { return exited_.get(); }
  void Signal(int signal) const;
  /// The exit code, or 128 + N when signal N ended it.
  int Wait();

 private:
  pid_t pid_ = -1;
  Descriptor exited_;
};

int ExitCodeOf(int wait_status);

struct ProcessEntry {
  pid_t pid = 0;
  pid_t parent = 0;
  pid_t session = 0;
};

/// Every process that /proc shows.
std::vector<ProcessEntry> ListProcesses();

/// The processes that are below one now. Each is held by a descriptor, so a signal never reaches
/// another that took its id.
class Descendants {
 public:
  explicit Descendants(pid_t ancestor);
  void Signal(int signal) const;

 private:
  std::vector<Descriptor> processes_;
};

}  // namespace bottega
