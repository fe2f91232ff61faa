#include "core/task/backlog.hpp"

#include <fmt/format.h>

#include "core/node/scheduler.hpp"
#include "core/system/log.hpp"
#include "core/task/from_forge.hpp"
#include "core/task/short_names.hpp"
#include "core/task/sync.hpp"

namespace bottega::task {
namespace {

class Backlog : public NodeSet {
 public:
  Backlog(Session& session, Observer& observer)
      : session_(session), observer_(observer), survey_(session) {}

  BacklogReport Drive() {
    session_.steering().Listen();
    try {
      TakeSurvey();
      do {
        Schedule(*this, session_);
        ParkUnfinished();
        TakeSurvey();
      } while (!session_.is_halted() && !Due().empty());
    } catch (const std::exception&) {
      if (Interrupted()) ParkUnfinished();
      throw;
    }
    NoteLimits();
    return {items_, had_error_};
  }

  Strings Due() override {
    const std::scoped_lock lock(mutex_);
    // Each begun task holds a worktree and a lock, so at most --jobs of them begin.
    Intake intake = IntakeNow();
    for (const BacklogItem& item : items_) {
      if (!intake.is_full() && MayBegin(item) && intake.Admit(item.will_add_a_pull))
        begun_[item.directory.filename()].item = item;
    }
    Strings due;
    for (const auto& [id, work] : begun_) due.push_back(id);
    return due;
  }

  TurnEnd TakeTurn(const std::string& id, const std::string& /*lane*/) override {
    Begun& work = BegunAs(id);
    if (!work.driver) Open(work);
    TurnEnd end = work.driver->TakeTurn();
    if (!end.goes_on) End(id);
    return end;
  }

  bool Park(const std::string& id, const std::exception& error) override {
    Task* task = BegunAs(id).task.get();
    const auto own = task == nullptr ? std::nullopt : task->state().stop();
    const bool was_asked_for =
        own && stop::IsAskedFor(*own) && ErrorOf(error).kind() == ErrorKind::kStopped;
    if (!was_asked_for) Fail(id, task, StopForError(session_, error));
    End(id);
    return true;
  }

  bool IsWorthPolling() override { return !IsBudgetSpent(); }

  PollResult Poll() override {
    TakeSurvey();
    const std::scoped_lock lock(mutex_);
    return {.changes = endings_,
            .open_pulls = OpenPulls(),
            .idle_text = begun_.empty() ? "for new tasks and feedback" : ""};
  }

 private:
  struct Begun {
    BacklogItem item;
    std::unique_ptr<Task> task;  ///< Null until the task's first turn, as is `driver`.
    std::unique_ptr<TaskDriver> driver;
  };

  Begun& BegunAs(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    return begun_.at(id);
  }

  bool IsBudgetSpent() const {
    return session_.policy().budget_usd && session_.spent_usd() >= session_.policy().budget_usd;
  }

  /// Includes the pull requests that running tasks are going to open.
  int OpenPulls() const {
    const auto adds_one = [](const auto& entry) { return entry.second.item.will_add_a_pull; };
    return static_cast<int>(std::ranges::count(items_, true, &BacklogItem::awaits_merge) +
                            std::ranges::count_if(begun_, adds_one));
  }

  Intake IntakeNow() const {
    return {session_.policy(), session_.policy().jobs - static_cast<int>(begun_.size()),
            OpenPulls()};
  }

  bool MayBegin(const BacklogItem& item) const {
    const std::string id = item.directory.filename();
    if (!item.can_move || begun_.contains(id) || failed_.contains(id) || IsBudgetSpent())
      return false;
    if (item.upkeep != Upkeep::kNone &&
        std::cmp_greater_equal(upkeeps_.count(id),
                               session_.settings().auto_merge.max_fix_iterations))
      return false;
    return !session_.steering().StopOf({item.directory}) &&
           !NodeLock::IsHeld(Folder::LockFile(item.directory));
  }

  void Open(Begun& work) {
    const fs::path& directory = work.item.directory;
    work.task = std::make_unique<Task>(session_, Folder::Lock(session_.context(), directory),
                                       ShortNames(directory).Of(directory.filename()));
    Task& task = *work.task;
    task.Settle();
    if (work.item.upkeep != Upkeep::kNone) TakeInPullRequest(task, false);
    if (work.item.upkeep == Upkeep::kConflict && task.state().conflicts.empty()) Sync(task);
    const Move move = task.state().next_move();
    work.driver =
        std::make_unique<TaskDriver>(task, move.needs_person ? Verb::kNone : move.verb,
                                     DriveOptions{.loop = {.is_unattended = true}}, observer_);
  }

  void Fail(const std::string& id, Task* task, const engine::Stop& stop) {
    session_.context().reporter.Warning(fmt::format("{}: {}; {}", id, stop.detail, stop.hint));
    try {
      if (task != nullptr && task->state().phase() == Phase::kRunning)
        task->folder().Record(engine::Parked{.stop = stop});
    } catch (const Error& unsaved) {
      LogDebug("cannot record that {} has stopped: {}", id, unsaved.what());
    }
    session_.Notify(
        fmt::format("bottega: task {} cannot go on: {}\nhint: {}", id, stop.detail, stop.hint));
    const std::scoped_lock lock(mutex_);
    failed_[id] = stop.detail;
    had_error_ = true;
  }

  void End(const std::string& id) {
    Begun work;  // Destroyed after the lock is released, since a task waits for its base's suite.
    const std::scoped_lock lock(mutex_);
    work = std::move(begun_.extract(id).mapped());
    const auto item = std::ranges::find(items_, work.item.directory, &BacklogItem::directory);
    if (item != items_.end()) {
      item->can_move = false;
      item->awaits_merge = work.task && work.task->state().pull;
    }
    if (work.item.upkeep != Upkeep::kNone) upkeeps_.insert(id);
    // If the task could still move, whatever blocked it would do so again, so it is not retried.
    const Move move = work.task ? work.task->state().next_move() : Move{};
    if (move.verb != Verb::kNone && !move.needs_person) failed_.try_emplace(id);
    ++endings_;
  }

  /// Parks the tasks that an interrupt or a halt left in mid-work.
  void ParkUnfinished() {
    for (auto& [id, work] : std::exchange(begun_, {})) {
      if (work.driver) work.driver->ParkAsInterrupted();
    }
  }

  void TakeSurvey() {
    // Survey again if a task ended meanwhile, or the stale result would offer that task again.
    for (int endings = -1; endings != endings_;) {
      endings = endings_;
      std::vector<BacklogItem> items = survey_.Look();
      const std::scoped_lock lock(mutex_);
      if (endings == endings_) items_ = std::move(items);
    }
  }

  void NoteLimits() {
    for (BacklogItem& item : items_) {
      const std::string id = item.directory.filename();
      if (failed_.contains(id)) item.obstacle = failed_.at(id);
      if (!item.can_move || !item.obstacle.empty()) continue;
      if (item.will_add_a_pull && !IntakeNow().HasRoomForPull())
        item.obstacle = "--max-open holds it, until a pull request is merged or closed";
      if (IsBudgetSpent()) item.obstacle = "the run's budget is spent";
    }
  }

  Session& session_;
  Observer& observer_;
  Survey survey_;
  std::atomic<int> endings_ = 0;

  std::mutex mutex_;
  std::vector<BacklogItem> items_;
  std::map<std::string, Begun> begun_;
  std::map<std::string, std::string> failed_;  ///< Tasks not to retry in this session, and why.
  std::multiset<std::string> upkeeps_;
  bool had_error_ = false;
};

}  // namespace

BacklogReport RunBacklog(Session& session, Observer& observer) {
  return Backlog(session, observer).Drive();
}

}  // namespace bottega::task
