#include "core/process/command.hpp"

#include <poll.h>

#include <array>
#include <csignal>

#include "core/process/child.hpp"
#include "core/system/clock.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/log.hpp"

namespace bottega {
namespace {

constexpr double kSecondsToStop = 3;

/// False when the deadline or an interrupt came first.
bool AwaitExit(const Child& child, const Deadline& deadline, bool interruptible) {
  std::array<pollfd, 2> watched{{
      {.fd = child.exit_descriptor(), .events = POLLIN},
      {.fd = interruptible ? InterruptDescriptor() : -1, .events = POLLIN},
  }};
  while (::poll(watched.data(), watched.size(), deadline.PollTimeout()) < 0 && errno == EINTR) {
  }
  return watched[0].revents != 0;
}

/// A child may be dead of Ctrl-C before the thread that takes bottega's own signal has run.
void AwaitOwnInterrupt() {
  constexpr int kMilliseconds = 500;
  pollfd interrupt{.fd = InterruptDescriptor(), .events = POLLIN};
  if (interrupt.fd >= 0) ::poll(&interrupt, 1, kMilliseconds);
}

/// Ends the child and its descendants, such as a hook. The child shares bottega's process group in
/// order to use the terminal, so the group cannot be signalled.
void End(const Child& child) {
  const Descendants descendants(child.pid());
  child.Signal(SIGTERM);
  descendants.Signal(SIGTERM);
  if (!AwaitExit(child, Deadline::After(kSecondsToStop), false)) child.Signal(SIGKILL);
  descendants.Signal(SIGKILL);
}

}  // namespace

Completed RunCommand(const Command& command) {
  const std::string& name = command.argv.at(0);
  const auto program = FindProgram(name, command.environment);
  if (!program) throw Refused(name + " is not on PATH", "install " + name + ", or add it to PATH");

  // Files, not pipes: a daemon that the program leaves behind (ssh, gpg-agent) would hold a pipe
  // open, and neither side can block on a full one.
  const Descriptor input = Descriptor::InMemory(command.input);
  const Descriptor out = Descriptor::InMemory();
  const Descriptor err = Descriptor::InMemory();
  const Stopwatch stopwatch;
  Child child({.program = *program,
               .argv = command.argv,
               .cwd = command.cwd,
               .environment = command.environment,
               .descriptors = {input.get(), out.get(), err.get()}});

  Completed completed;
  if (!AwaitExit(child, Deadline::After(command.timeout_seconds), command.interruptible)) {
    completed.timed_out = true;
    End(child);
  }
  completed.exit_code = child.Wait();
  LogDebug("{}: exit {} after {} ms", Clipped(ShellLine(command.argv), 400), completed.exit_code,
           stopwatch.milliseconds());
  // Ctrl-C reaches the child too, and its death must not be read as an answer.
  const bool cut_short = completed.timed_out || completed.exit_code > 128;
  if (completed.exit_code == 128 + SIGINT) AwaitOwnInterrupt();
  if (cut_short && Interrupted()) throw Cancelled();

  out.Seek(0);
  err.Seek(0);
  completed.err = err.ReadAll();
  if (command.on_output) {
    out.ReadAll(command.on_output);
  } else {
    completed.out = out.ReadAll();
  }
  return completed;
}

void CopyTree(const fs::path& original, const fs::path& copy) {
  // The library's own copy gives up at a socket or a read-only folder.
  const Completed copied = RunCommand({.argv = {"cp", "-a", "--", original, copy}});
  if (copied.ok()) return;
  throw Failed("cannot copy " + original.string() + ": " + Clipped(OneLine(copied.err), 1000),
               "fix that, then run the command again; nothing was lost");
}

}  // namespace bottega
