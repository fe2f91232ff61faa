#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "cli/terminal/screen.hpp"
#include "core/system/clock.hpp"
#include "core/system/reporter.hpp"

namespace bottega::cli {

/// The lines below all other output, one for each activity. Several threads may use it at once.
class LiveArea {
 public:
  explicit LiveArea(Screen& screen) : screen_(screen) {}
  LiveArea(const LiveArea&) = delete;
  LiveArea& operator=(const LiveArea&) = delete;
  ~LiveArea();

  std::unique_ptr<LiveLine> Add(const Activity& activity);
  /// Runs `print` with the lines out of its way.
  void Above(const std::function<void()>& print);

 private:
  struct Entry {
    Activity activity;
    Stopwatch since;
  };
  class Line;

  void KeepDrawing();
  void Draw();

  Screen& screen_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Entry> entries_;
  bool is_stale_ = false;
  bool is_ending_ = false;
  std::thread painter_;
};

}  // namespace bottega::cli
