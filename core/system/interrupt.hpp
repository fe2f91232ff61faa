#pragma once

#include <atomic>

#include "core/system/descriptor.hpp"
#include "core/system/error.hpp"

namespace bottega {

/// From here on SIGINT, SIGTERM and SIGHUP ask bottega to stop in good order.
/// Under nohup, SIGHUP stays ignored.
void CatchInterrupts();

/// The whole command, or the work in this thread's InterruptScope.
bool Interrupted();

/// Becomes readable, for good, once Interrupted() holds. -1 while nothing could make it so.
int InterruptDescriptor();

Error InterruptedError();

/// An interrupt for one piece of work, which leaves the rest of the command alone.
class Interruption {
 public:
  Interruption();

  /// From any thread.
  void Raise();
  bool is_raised() const { return is_raised_; }
  /// Readable after Raise, and after an interrupt of the whole command.
  int descriptor() const { return either_.get(); }

 private:
  Descriptor own_;
  Descriptor either_;
  std::atomic<bool> is_raised_ = false;
};

/// While it lasts, this thread heeds `interruption`, and no outer scope's. It may be null.
class InterruptScope {
 public:
  explicit InterruptScope(const Interruption* interruption);
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

  /// What a thread that works for this one should heed.
  static const Interruption* Current();

 private:
  const Interruption* outer_;
};

}  // namespace bottega
