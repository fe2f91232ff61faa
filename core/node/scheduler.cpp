#include "core/node/scheduler.hpp"

#include <condition_variable>
#include <future>
#include <utility>

#include "core/engine/frontier.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/lock.hpp"

namespace bottega {
namespace {

/// How soon to look again at a lane that another bottega holds.
constexpr EpochSeconds kLaneRetrySeconds = 2;

class Scheduler {
 public:
  Scheduler(NodeSet& nodes, Run& run) : nodes_(nodes), run_(run), clock_(run.context().clock) {
    run_.steering().Listen();
    run_.steering().OnStop([this] { Nudge(); });
  }
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler() { run_.steering().OnStop({}); }

  void GiveTurns() {
    for (;;) {
      const std::optional<EpochSeconds> wake = is_stopping() ? std::nullopt : StartDue();
      if (!running_.empty()) {
        AwaitTurns(wake);
      } else if (!wake || !SleepUntil(*wake)) {
        break;
      }
    }
    if (error_) std::rethrow_exception(error_);
    if (Interrupted()) throw InterruptedError();
  }

 private:
  struct Seat {
    TurnEnd last;
    std::optional<NodeLock> lane;
    std::unique_ptr<Lane::Place> place;
  };

  bool is_stopping() const { return error_ || Interrupted() || run_.is_halted(); }

  void Nudge() {
    const std::scoped_lock lock(mutex_);
    is_nudged_ = true;
    if (sleep_ != nullptr) sleep_->Raise();
    has_ended_.notify_one();
  }

  /// False when the command is interrupted.
  bool SleepUntil(EpochSeconds wake) {
    Interruption nudge;
    std::unique_lock lock(mutex_);
    if (std::exchange(is_nudged_, false)) return true;
    sleep_ = &nudge;
    lock.unlock();
    const InterruptScope scope(&nudge);
    const bool has_slept = clock_.SleepUntil(wake);
    lock.lock();
    sleep_ = nullptr;
    return std::exchange(is_nudged_, false) || has_slept;
  }

  /// These need neither a free job nor their lanes.
  void StartStopped() {
    for (auto& [id, seat] : seats_) {
      const auto presence = running_.contains(id) ? nullptr : seat.last.presence.lock();
      if (!presence || !presence->stop()) continue;
      seat = {};
      Start(id);
    }
  }

  /// Gives the time at which a node that has to wait could start.
  std::optional<EpochSeconds> StartDue() try {
    const EpochSeconds now = clock_.Now();
    StartStopped();
    // A node whose lane another bottega holds gives its place to the next.
    for (bool is_settled = false; !is_settled;) {
      is_settled = true;
      for (const std::string& id : engine::Frontier(Candidates(), run_.policy().jobs, now))
        is_settled = Start(id) && is_settled;
    }
    std::optional<EpochSeconds> wake;
    for (const auto& [id, seat] : seats_) {
      if (running_.contains(id) || seat.last.not_before <= now) continue;
      wake = std::min(wake.value_or(seat.last.not_before), seat.last.not_before);
    }
    return wake;
  } catch (...) {
    error_ = std::current_exception();
    return std::nullopt;
  }

  std::vector<engine::Candidate> Candidates() {
    Strings due = nodes_.Due();
    for (const auto& [id, turn] : running_) {
      if (!Has(due, id)) due.push_back(id);
    }
    std::map<std::string, Seat> seats;
    std::vector<engine::Candidate> candidates;
    for (const std::string& id : due) {
      Seat& seat = seats[id] = std::move(seats_[id]);
      if (seat.place && !seat.place->is_waiting()) seat = {.last = {.goes_on = true}};
      candidates.push_back({id, running_.contains(id), seat.last.not_before, seat.last.lane,
                            seat.lane.has_value(), seat.last.goes_on});
    }
    seats_ = std::move(seats);
    return candidates;
  }

  /// False when its lane is taken.
  bool Start(const std::string& id) {
    Seat& seat = seats_.at(id);
    if (!seat.last.lane.empty() && !seat.lane) {
      seat.lane = NodeLock::Acquire(run_.LaneFile(seat.last.lane), run_.context().reporter);
      if (!seat.lane) {
        seat.last.not_before = clock_.Now() + kLaneRetrySeconds;
        return false;
      }
    }
    seat.place.reset();
    running_[id] = std::async(std::launch::async, &Scheduler::TakeTurn, this, id, seat.last.lane);
    return true;
  }

  TurnEnd TakeTurn(const std::string& id, const std::string& lane) {
    const auto announce = [&](const std::string* ended) {
      const std::scoped_lock lock(mutex_);
      ended_.push_back(*ended);
      has_ended_.notify_one();
    };
    const std::unique_ptr<const std::string, decltype(announce)> on_exit(&id, announce);
    return nodes_.TakeTurn(id, lane);
  }

  void AwaitTurns(std::optional<EpochSeconds> wake) {
    std::unique_lock lock(mutex_);
    const auto any_ended = [&] { return is_nudged_ || !ended_.empty(); };
    if (wake) {
      has_ended_.wait_for(lock, std::chrono::seconds(*wake - clock_.Now()), any_ended);
    } else {
      has_ended_.wait(lock, any_ended);
    }
    const Strings ended = std::exchange(ended_, {});
    is_nudged_ = false;
    lock.unlock();
    for (const std::string& id : ended) Collect(id);
  }

  void Collect(const std::string& id) {
    TurnEnd end;
    try {
      end = running_.extract(id).mapped().get();
    } catch (...) {
      if (!error_) error_ = std::current_exception();
    }
    Seat& seat = seats_.at(id);
    if (!end.goes_on) end = {};
    if (end.lane != seat.last.lane) seat.lane.reset();
    seat.last = end;
    if (end.rider != nullptr && !end.lane.empty() && !seat.lane)
      seat.place = std::make_unique<Lane::Place>(run_.LaneOf(end.lane), *end.rider);
  }

  NodeSet& nodes_;
  Run& run_;
  Clock& clock_;
  std::map<std::string, Seat> seats_;
  std::exception_ptr error_;

  std::mutex mutex_;
  std::condition_variable has_ended_;
  Strings ended_;
  bool is_nudged_ = false;
  Interruption* sleep_ = nullptr;
  // Declared last, so that the threads end before what they use.
  std::map<std::string, std::future<TurnEnd>> running_;
};

}  // namespace

void Schedule(NodeSet& nodes, Run& run) { Scheduler(nodes, run).GiveTurns(); }

}  // namespace bottega
