#include "core/system/clock.hpp"

#include <poll.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>

#include <climits>
#include <fmt/core.h>

#include "core/system/interrupt.hpp"

namespace bottega {
namespace {

std::int64_t SteadyMilliseconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

std::string Formatted(const std::tm& parts, const char* format) {
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

}  // namespace

EpochSeconds SystemClock::Now() const { return std::time(nullptr); }

bool SystemClock::SleepUntil(EpochSeconds time) {
  // poll() does not count time spent suspended, so the clock is read again each minute.
  while (!Interrupted() && Now() < time) {
    pollfd interrupt{.fd = InterruptDescriptor(), .events = POLLIN};
    ::poll(&interrupt, 1, static_cast<int>(std::clamp<EpochSeconds>(time - Now(), 0, 60) * 1000));
  }
  return !Interrupted();
}

Stopwatch::Stopwatch() : started_(SteadyMilliseconds()) {}

std::int64_t Stopwatch::milliseconds() const { return SteadyMilliseconds() - started_; }

Deadline Deadline::After(double seconds) {
  constexpr double kCentury = 3.2e9;
  Deadline deadline;
  if (seconds > 0) {
    deadline.milliseconds_ = static_cast<std::int64_t>(std::min(seconds, kCentury) * 1000);
  }
  return deadline;
}

int Deadline::PollTimeout() const {
  if (!milliseconds_) return -1;
  const std::int64_t left = *milliseconds_ - since_.milliseconds();
  return static_cast<int>(std::clamp<std::int64_t>(left, 0, INT_MAX));
}

int Deadline::PollTimeoutOfFirst(std::initializer_list<Deadline> deadlines) {
  int first = -1;
  for (const Deadline& deadline : deadlines) {
    const int left = deadline.PollTimeout();
    if (first < 0 || (left >= 0 && left < first)) first = left;
  }
  return first;
}

std::string IsoTime(EpochSeconds time) {
  std::tm parts{};
  ::gmtime_r(&time, &parts);
  return Formatted(parts, "%Y-%m-%dT%H:%M:%SZ");
}

std::string LocalTime(EpochSeconds time, const char* format) {
  std::tm parts{};
  ::localtime_r(&time, &parts);
  return Formatted(parts, format);
}

std::string DurationText(std::int64_t milliseconds) {
  const std::int64_t seconds = milliseconds / 1000;
  if (seconds < 10) return fmt::format("{}.{}s", seconds, milliseconds % 1000 / 100);
  if (seconds < 60) return fmt::format("{}s", seconds);
  if (seconds < 3600) return fmt::format("{}m{:02}s", seconds / 60, seconds % 60);
  return fmt::format("{}h{:02}m", seconds / 3600, seconds % 3600 / 60);
}

}  // namespace bottega
