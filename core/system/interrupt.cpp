#include "core/system/interrupt.hpp"

#include <sys/eventfd.h>

#include <atomic>
#include <csignal>

namespace bottega {
namespace {

std::atomic<bool> interrupted = false;
int interrupt_event = -1;

void OnInterrupt(int /*signal*/) {
  const int saved = errno;
  interrupted = true;
  ::eventfd_write(interrupt_event, 1);
  errno = saved;
}

}  // namespace

void CatchInterrupts() {
  if (interrupt_event >= 0) return;
  interrupt_event = ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  // No SA_RESTART: a read from the terminal has to end on Ctrl-C.
  struct sigaction action{};
  action.sa_handler = OnInterrupt;
  struct sigaction hangup{};
  ::sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) ::sigaction(SIGHUP, &action, nullptr);
  ::sigaction(SIGINT, &action, nullptr);
  ::sigaction(SIGTERM, &action, nullptr);
}

bool Interrupted() { return interrupted; }

int InterruptDescriptor() { return interrupt_event; }

Error InterruptedError() {
  return {ErrorKind::kStopped, "interrupted", "nothing was lost; run the command again"};
}

}  // namespace bottega
