#pragma once

#include <chrono>
#include <thread>

#include <bottega/plugin.hpp>

namespace bottega::common {

/// As long as git may take by default, since another call may hold a lock while git runs.
constexpr int kPatienceSeconds = 600;

/// Pauses before another try at a lock. False when it is time to give up instead.
inline bool PauseForLock(const sdk::Host& host, int tries) {
  constexpr int kTriesPerSecond = 100;
  if (host.ShouldStop() || tries > kPatienceSeconds * kTriesPerSecond) return false;
  std::this_thread::sleep_for(std::chrono::milliseconds(1000 / kTriesPerSecond));
  return true;
}

}  // namespace bottega::common
