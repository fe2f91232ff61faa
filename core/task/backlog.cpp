#include "core/task/backlog.hpp"

#include <fmt/format.h>

#include "core/forge/watch.hpp"
#include "core/node/scheduler.hpp"

namespace bottega::task {
namespace {

/// Stands among the tasks, so that the scheduler does the waiting between surveys.
constexpr const char* kSurveyor = "";

class Backlog : public NodeSet {
 public:
  Backlog(Run& run, const BacklogOptions& options)
      : run_(run), options_(options), survey_(run, options.watches) {}

  BacklogReport Drive() {
    run_.steering().Listen();
    try {
      for (TakeSurvey(); !Due().empty(); TakeSurvey()) Schedule(*this, run_);
    } catch (const Error&) {
      for (auto& [id, errand] : errands_) {
        if (Interrupted()) errand->task().ParkAsInterrupted();
      }
      throw;
    }
    NoteLimits();
    return {prospects_, had_error_};
  }

  Strings Due() override {
    const std::scoped_lock lock(mutex_);
    // Each task at work holds a worktree and a lock, so no more begin than can have a job.
    for (const Prospect& prospect : prospects_) {
      if (std::ssize(begun_) == run_.policy().jobs) break;
      if (MayBegin(prospect)) begun_.try_emplace(prospect.directory.filename(), prospect);
    }
    Strings due;
    if (options_.watches && !run_.steering().StopOf({}) && !IsBudgetSpent())
      due.emplace_back(kSurveyor);
    for (const auto& [id, prospect] : begun_) due.push_back(id);
    return due;
  }

  TurnEnd TakeTurn(const std::string& id, const std::string& /*lane*/) override {
    if (id == kSurveyor) return Watch();
    std::shared_ptr<Errand> errand;
    try {
      errand = ErrandFor(id);
      if (TurnEnd end = errand->TakeTurn(); end.goes_on) return end;
    } catch (const Error& error) {
      if (Interrupted()) throw;
      Fail(id, errand.get(), error);
    }
    End(id, errand.get());
    return {};
  }

 private:
  bool IsBudgetSpent() const {
    return run_.policy().budget_usd && run_.spent_usd() >= run_.policy().budget_usd;
  }

  /// With those that the tasks at work will open.
  int OpenPulls() const {
    const auto adds_one = [](const auto& entry) { return entry.second.will_add_a_pull; };
    return static_cast<int>(std::ranges::count(prospects_, true, &Prospect::awaits_merge) +
                            std::ranges::count_if(begun_, adds_one));
  }

  bool IsAtMaxOpen(const Prospect& prospect) const {
    return prospect.will_add_a_pull && options_.max_open && OpenPulls() >= options_.max_open;
  }

  bool MayBegin(const Prospect& prospect) const {
    const std::string id = prospect.directory.filename();
    if (!prospect.can_move || begun_.contains(id) || failed_.contains(id) || IsBudgetSpent())
      return false;
    if (prospect.upkeep != Upkeep::kNone &&
        upkeeps_.count(id) >=
            static_cast<std::size_t>(run_.settings().auto_merge.max_fix_iterations))
      return false;
    return !IsAtMaxOpen(prospect) && !run_.steering().StopOf({prospect.directory}) &&
           !NodeLock::IsHeld(Folder::LockFile(prospect.directory));
  }

  std::shared_ptr<Errand> ErrandFor(const std::string& id) {
    std::unique_lock lock(mutex_);
    if (errands_.contains(id)) return errands_.at(id);
    const Prospect prospect = begun_.at(id);
    if (prospect.upkeep != Upkeep::kNone) upkeeps_.insert(id);
    lock.unlock();
    const auto errand =
        std::make_shared<Errand>(run_, prospect.directory, prospect.upkeep, options_.on_run);
    lock.lock();
    return errands_[id] = errand;
  }

  void Fail(const std::string& id, Errand* errand, const Error& error) {
    const auto own = errand == nullptr ? std::nullopt : errand->task().state().stop();
    if (own && IsPersonsStop(*own) && error.kind() == ErrorKind::kStopped) return;
    const Masker& masker = run_.masker();
    const engine::Stop stop{kCannotGoOn, masker.Mask(WithoutCredentials(error.what())),
                            masker.Mask(error.hint())};
    run_.context().reporter.Warning(fmt::format("{}: {}; {}", id, stop.detail, stop.hint));
    if (errand != nullptr && errand->task().state().phase() == Phase::kRunning)
      errand->task().Store(engine::Parked{.stop = stop});
    run_.Notify(
        fmt::format("bottega: task {} cannot go on: {}\nhint: {}", id, stop.detail, stop.hint));
    const std::scoped_lock lock(mutex_);
    failed_[id] = stop.detail;
    had_error_ = true;
  }

  void End(const std::string& id, Errand* errand) {
    const std::scoped_lock lock(mutex_);
    const auto prospect =
        std::ranges::find(prospects_, begun_.at(id).directory, &Prospect::directory);
    if (prospect != prospects_.end()) {
      prospect->can_move = false;
      prospect->awaits_merge = errand != nullptr && errand->task().state().pull;
    }
    // What kept it from a move just now would do so again.
    if (errand != nullptr && MoveFor(errand->task().state(), true) != Move::kNone)
      failed_.try_emplace(id);
    begun_.erase(id);
    errands_.erase(id);
    ++endings_;
  }

  void TakeSurvey() {
    // One that a task's end has overtaken would offer that task again.
    for (int endings = -1; endings != endings_;) {
      endings = endings_;
      std::vector<Prospect> prospects = survey_.Look();
      const std::scoped_lock lock(mutex_);
      if (endings == endings_) prospects_ = std::move(prospects);
    }
  }

  TurnEnd Watch() {
    if (std::exchange(endings_at_last_look_, endings_) != endings_) looks_ = 0;
    ++looks_;
    TakeSurvey();
    const std::scoped_lock lock(mutex_);
    if (!begun_.empty()) {
      watch_line_.reset();
    } else if (!watch_line_) {
      watch_line_ =
          run_.context().reporter.Show({.name = "watching",
                                        .detail = "for new tasks and feedback; see: bottega status",
                                        .is_wait = true});
    }
    return {.goes_on = true,
            .not_before = run_.context().clock.Now() + PollDelay(looks_, OpenPulls())};
  }

  void NoteLimits() {
    for (Prospect& prospect : prospects_) {
      const std::string id = prospect.directory.filename();
      if (failed_.contains(id)) prospect.obstacle = failed_.at(id);
      if (!prospect.can_move || !prospect.obstacle.empty()) continue;
      if (IsAtMaxOpen(prospect))
        prospect.obstacle = "--max-open holds it, until a pull request is merged or closed";
      if (IsBudgetSpent()) prospect.obstacle = "the run's budget is spent";
    }
  }

  Run& run_;
  const BacklogOptions& options_;
  Survey survey_;
  int looks_ = 0;
  int endings_at_last_look_ = 0;
  std::unique_ptr<LiveLine> watch_line_;
  std::atomic<int> endings_ = 0;

  std::mutex mutex_;
  std::vector<Prospect> prospects_;
  std::map<std::string, Prospect> begun_;
  std::map<std::string, std::shared_ptr<Errand>> errands_;
  std::map<std::string, std::string> failed_;  ///< They get no other try in this run.
  std::multiset<std::string> upkeeps_;
  bool had_error_ = false;
};

}  // namespace

BacklogReport RunBacklog(Run& run, const BacklogOptions& options) {
  return Backlog(run, options).Drive();
}

}  // namespace bottega::task
