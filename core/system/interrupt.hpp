#pragma once

#include <atomic>
#include <csignal>

#include "core/system/descriptor.hpp"
#include "core/system/error.hpp"

namespace bottega {

sigset_t SignalSet(std::initializer_list<int> signals);

/// From here on SIGINT, SIGTERM and SIGHUP ask bottega to stop in good order.
/// Under nohup, SIGHUP stays ignored.
void CatchInterrupts();

/// Whether the whole command, or the work in this thread's InterruptScope, was interrupted.
bool Interrupted();

/// Becomes readable, for good, once Interrupted() holds. -1 while nothing could make it so.
int InterruptDescriptor();

/// Thrown when work is interrupted. Not an Error, so that handlers of failures do not catch it.
struct Cancelled : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

void ThrowIfInterrupted();

/// An interrupt for one piece of work, which leaves the rest of the command alone.
class Interruption {
 public:
  Interruption();

  /// May be called from any thread.
  void Raise();
  bool is_raised() const { return is_raised_; }
  /// Readable after Raise, and after an interrupt of the whole command.
  int descriptor() const { return either_.get(); }

 private:
  Descriptor own_;
  Descriptor either_;
  std::atomic<bool> is_raised_ = false;
};

/// While this exists, the thread obeys `interruption`, which may be null, and no outer scope's.
class InterruptScope {
 public:
  explicit InterruptScope(const Interruption* interruption);
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

  /// The interruption to pass on to a helper thread.
  static const Interruption* Current();

 private:
  const Interruption* outer_;
};

}  // namespace bottega
