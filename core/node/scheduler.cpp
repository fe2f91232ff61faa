#include "core/node/scheduler.hpp"

#include <condition_variable>
#include <future>
#include <utility>

#include "core/engine/frontier.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/lock.hpp"

namespace bottega {
namespace {

/// How soon to retry a lane that another bottega holds.
constexpr EpochSeconds kLaneRetrySeconds = 2;

/// The id under which NodeSet::Poll takes turns like a node. No real node has an empty id.
constexpr const char* kPoller = "";

class LoneNode : public NodeSet {
 public:
  explicit LoneNode(std::function<TurnEnd(const std::string&)> take_turn)
      : take_turn_(std::move(take_turn)) {}

  Strings Due() override { return goes_on_ ? Strings{"alone"} : Strings{}; }

  TurnEnd TakeTurn(const std::string& /*id*/, const std::string& lane) override {
    TurnEnd end = take_turn_(lane);
    goes_on_ = end.goes_on;
    return end;
  }

 private:
  std::function<TurnEnd(const std::string&)> take_turn_;
  std::atomic<bool> goes_on_ = true;
};

class Scheduler {
 public:
  Scheduler(NodeSet& nodes, Session& session)
      : nodes_(nodes), session_(session), clock_(session.context().clock) {
    session_.steering().Listen();
    session_.steering().OnStop([this] { Nudge(); });
  }
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler() { session_.steering().OnStop({}); }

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
    ThrowIfInterrupted();
  }

 private:
  struct Seat {
    TurnEnd last;
    std::optional<NodeLock> lane;
    std::unique_ptr<Lane::Place> place;
  };

  bool is_stopping() const { return error_ || Interrupted() || session_.is_halted(); }

  void Nudge() {
    const std::scoped_lock lock(mutex_);
    is_nudged_ = true;
    if (sleep_ != nullptr) sleep_->Raise();
    has_ended_.notify_one();
  }

  /// Returns false when the command is interrupted.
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

  /// Gives stopped nodes a turn to park themselves, which needs neither a free job nor a lane.
  void StartStopped() {
    for (auto& [id, seat] : seats_) {
      const auto active = running_.contains(id) ? nullptr : seat.last.active.lock();
      if (!active || !active->stop()) continue;
      seat = {};
      Start(id);
    }
  }

  /// Starts the nodes that are due. Returns the earliest time at which a waiting node may start.
  std::optional<EpochSeconds> StartDue() try {
    const EpochSeconds now = clock_.Now();
    StartStopped();
    // A node whose lane another bottega holds gives its place to the next.
    for (bool is_settled = false; !is_settled;) {
      is_settled = true;
      for (const std::string& id : engine::Frontier(Candidates(), session_.policy().jobs, now))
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
    if (session_.policy().watches && !session_.steering().StopOf({}) && nodes_.IsWorthPolling())
      due.insert(due.begin(), kPoller);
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

  /// Returns false when another bottega holds the node's lane.
  bool Start(const std::string& id) {
    Seat& seat = seats_.at(id);
    if (!seat.last.lane.empty() && !seat.lane) {
      seat.lane = NodeLock::Acquire(session_.LaneFile(seat.last.lane), session_.context().reporter);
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
    if (id == kPoller) return Poll();
    try {
      return nodes_.TakeTurn(id, lane);
    } catch (const std::exception& error) {
      if (Interrupted() || !nodes_.Park(id, error)) throw;
      session_.HaltIfAllWorkNeeds(StopForError(session_, error));
      return {};
    }
  }

  TurnEnd Poll() {
    const PollResult found = nodes_.Poll();
    looks_ = std::exchange(changes_, found.changes) == found.changes ? looks_ + 1 : 1;
    if (found.idle_text.empty()) {
      watch_line_.reset();
    } else if (!watch_line_) {
      watch_line_ =
          session_.context().reporter.Show({.name = "watching",
                                            .detail = found.idle_text + "; see: bottega status",
                                            .is_wait = true});
    }
    return {.goes_on = true,
            .not_before =
                clock_.Now() + PollDelay(std::max(looks_, found.fewest_looks), found.open_pulls)};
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
    if (end.queued != nullptr && !end.lane.empty() && !seat.lane)
      seat.place = std::make_unique<Lane::Place>(session_.LaneOf(end.lane), *end.queued);
  }

  NodeSet& nodes_;
  Session& session_;
  Clock& clock_;
  std::map<std::string, Seat> seats_;
  std::exception_ptr error_;
  int looks_ = 0;
  int changes_ = 0;
  std::unique_ptr<LiveLine> watch_line_;

  std::mutex mutex_;
  std::condition_variable has_ended_;
  Strings ended_;
  bool is_nudged_ = false;
  Interruption* sleep_ = nullptr;
  // Declared last, so that the threads end before what they use.
  std::map<std::string, std::future<TurnEnd>> running_;
};

}  // namespace

bool Intake::Admit(bool adds_pull) {
  if (is_full() || (adds_pull && !HasRoomForPull())) return false;
  --free_jobs_;
  if (adds_pull) --room_;
  return true;
}

engine::Stop StopForError(const Session& session, const std::exception& exception) {
  const Error error = ErrorOf(exception);
  return {error.is_disk_full() ? stop::kDiskFull : stop::kCannotGoOn,
          session.masker().Mask(WithoutCredentials(error.what())),
          session.masker().Mask(error.hint())};
}

void Schedule(NodeSet& nodes, Session& session) { Scheduler(nodes, session).GiveTurns(); }

void ScheduleAlone(std::function<TurnEnd(const std::string& lane)> take_turn, Session& session) {
  LoneNode alone(std::move(take_turn));
  Schedule(alone, session);
}

EpochSeconds PollDelay(int looks, int watched) {
  constexpr EpochSeconds kFirst = 2;
  constexpr EpochSeconds kLongestAlone = 30;
  constexpr int kMostCounted = 10;
  const EpochSeconds longest = kLongestAlone * std::clamp(watched, 1, kMostCounted);
  EpochSeconds delay = kFirst;
  for (int look = 1; look < looks && delay < longest; ++look) delay *= 3;
  return std::min(delay, longest);
}

}  // namespace bottega
