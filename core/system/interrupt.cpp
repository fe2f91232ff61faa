#include "core/system/interrupt.hpp"

#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <utility>

namespace bottega {
namespace {

std::atomic<bool> interrupted = false;
int interrupt_event = -1;
thread_local const Interruption* heeded = nullptr;

void OnInterrupt(int /*signal*/) {
  const int saved = errno;
  interrupted = true;
  ::eventfd_write(interrupt_event, 1);
  errno = saved;
}

}  // namespace

sigset_t SignalSet(std::initializer_list<int> signals) {
  sigset_t set;
  ::sigemptyset(&set);
  for (const int signal : signals) ::sigaddset(&set, signal);
  return set;
}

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

bool Interrupted() { return interrupted || (heeded != nullptr && heeded->is_raised()); }

int InterruptDescriptor() { return heeded != nullptr ? heeded->descriptor() : interrupt_event; }

void ThrowIfInterrupted() {
  if (Interrupted()) throw Cancelled();
}

Interruption::Interruption()
    : own_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "an interrupt"),
      either_(::epoll_create1(EPOLL_CLOEXEC), "an interrupt") {
  for (const int event : {own_.get(), interrupt_event}) {
    epoll_event readable{.events = EPOLLIN};
    if (event >= 0 && ::epoll_ctl(either_.get(), EPOLL_CTL_ADD, event, &readable) != 0)
      throw SystemError("watch for an interrupt");
  }
}

void Interruption::Raise() {
  is_raised_ = true;
  ::eventfd_write(own_.get(), 1);
}

InterruptScope::InterruptScope(const Interruption* interruption)
    : outer_(std::exchange(heeded, interruption)) {}

InterruptScope::~InterruptScope() { heeded = outer_; }

const Interruption* InterruptScope::Current() { return heeded; }

}  // namespace bottega
