#pragma once

#include <functional>
#include <future>

#include "core/system/interrupt.hpp"

namespace bottega {

/// Work on another thread. Whatever it still runs is interrupted when this object is destroyed.
class BackgroundWork {
 public:
  explicit BackgroundWork(std::function<void()> work);
  BackgroundWork(const BackgroundWork&) = delete;
  BackgroundWork& operator=(const BackgroundWork&) = delete;
  ~BackgroundWork();

  /// Waits for the end, but gives up when this thread is interrupted. Throws what the work threw.
  void Await();

 private:
  Interruption interruption_;
  std::future<void> done_;
};

}  // namespace bottega
