#include "cli/terminal/live_area.hpp"

#include <csignal>
#include <utility>

#include "cli/terminal/activity_lines.hpp"
#include "core/system/interrupt.hpp"

namespace bottega::cli {

class LiveArea::Line : public LiveLine {
 public:
  Line(LiveArea& area, std::list<Entry>::iterator entry) : area_(area), entry_(entry) {}
  Line(const Line&) = delete;
  Line& operator=(const Line&) = delete;

  ~Line() override {
    const std::scoped_lock lock(area_.mutex_);
    area_.entries_.erase(entry_);
    area_.Draw();
  }

  void Update(Activity activity) override {
    const std::scoped_lock lock(area_.mutex_);
    activity.node = std::move(entry_->activity.node);
    entry_->activity = std::move(activity);
    if (!std::exchange(area_.is_stale_, true)) area_.changed_.notify_one();
  }

 private:
  LiveArea& area_;
  std::list<Entry>::iterator entry_;
};

LiveArea::~LiveArea() {
  {
    const std::scoped_lock lock(mutex_);
    is_ending_ = true;
  }
  changed_.notify_one();
  if (painter_.joinable()) painter_.join();
}

std::unique_ptr<LiveLine> LiveArea::Add(const Activity& activity) {
  const std::scoped_lock lock(mutex_);
  if (!painter_.joinable()) painter_ = std::thread(&LiveArea::KeepDrawing, this);
  const auto entry = entries_.insert(entries_.end(), {activity, {}});
  Draw();
  return std::make_unique<Line>(*this, entry);
}

void LiveArea::Above(const std::function<void()>& print) {
  const std::scoped_lock lock(mutex_);
  screen_.Erase();
  print();
  Draw();
}

void LiveArea::KeepDrawing() {
  using namespace std::chrono_literals;
  // Ctrl-C has to reach the thread that may be reading from the terminal.
  const sigset_t interrupts = SignalSet({SIGINT, SIGTERM, SIGHUP});
  ::pthread_sigmask(SIG_BLOCK, &interrupts, nullptr);

  std::unique_lock lock(mutex_);
  while (!is_ending_) {
    changed_.wait_for(lock, 900ms, [&] { return is_stale_ || is_ending_; });
    Draw();
    changed_.wait_for(lock, 100ms, [&] { return is_ending_; });
  }
}

void LiveArea::Draw() {
  is_stale_ = false;
  std::vector<TimedActivity> activities;
  for (const Entry& entry : entries_)
    activities.push_back({entry.activity, entry.since.milliseconds() / 1000});
  screen_.Draw(ActivityLines(activities, screen_.size().columns, SystemClock().Now()));
}

}  // namespace bottega::cli
