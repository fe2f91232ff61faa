#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>

namespace bottega {

using EpochSeconds = std::int64_t;

/// The time of day, and waiting for it. Tests supply their own.
class Clock {
 public:
  virtual ~Clock() = default;
  virtual EpochSeconds Now() const = 0;
  /// False when an interrupt cut the sleep short.
  virtual bool SleepUntil(EpochSeconds time) = 0;
};

class SystemClock : public Clock {
 public:
  EpochSeconds Now() const override;
  bool SleepUntil(EpochSeconds time) override;
};

/// Measures time that has passed, whatever happens to the time of day.
class Stopwatch {
 public:
  Stopwatch();
  std::int64_t milliseconds() const;

 private:
  std::int64_t started_;
};

/// A moment to wait for with poll(). A default one never comes.
class Deadline {
 public:
  Deadline() = default;
  /// Never, when `seconds` is 0.
  static Deadline After(double seconds);

  bool is_set() const { return milliseconds_.has_value(); }
  bool passed() const { return PollTimeout() == 0; }
  /// Milliseconds left, or -1 for never.
  int PollTimeout() const;
  /// The poll timeout of whichever comes first.
  static int PollTimeoutOfFirst(std::initializer_list<Deadline> deadlines);

 private:
  Stopwatch since_;
  std::optional<std::int64_t> milliseconds_;
};

/// "2026-10-23T16:34:05Z"
std::string IsoTime(EpochSeconds time);
/// In the user's time zone, by a strftime format.
std::string LocalTime(EpochSeconds time, const char* format = "%Y-%m-%d %H:%M %Z");
/// "0.3s", "45s", "2m14s", "1h05m"
std::string DurationText(std::int64_t milliseconds);

}  // namespace bottega
