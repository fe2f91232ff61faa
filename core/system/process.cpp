#include "core/system/process.hpp"

#include <poll.h>

#include <array>
#include <csignal>

#include "core/system/child.hpp"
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
    child.Signal(SIGTERM);
    if (!AwaitExit(child, Deadline::After(kSecondsToStop), false)) child.Signal(SIGKILL);
  }
  completed.exit_code = child.Wait();
  LogDebug("{}: exit {} after {} ms", Clipped(ShellLine(command.argv), 400), completed.exit_code,
           stopwatch.milliseconds());
  // Ctrl-C reaches the child too, and its death must not be read as an answer.
  const bool cut_short = completed.timed_out || completed.exit_code > 128;
  if (cut_short && Interrupted()) throw InterruptedError();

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

}  // namespace bottega
