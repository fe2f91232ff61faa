#pragma once

#include <future>
#include <initializer_list>

#include "core/node/node.hpp"
#include "core/task/folder.hpp"

namespace bottega::task {

/// A task that this process has locked.
class Task : public Node {
 public:
  /// Refuses a task that another bottega holds. One with a `label` is among others, and so goes by
  /// the run's policy.
  Task(Run& run, const fs::path& directory, const std::string& label = {});
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  ~Task() override;

  Folder& folder() { return folder_; }
  const State& state() const { return folder_.state(); }
  const std::string& id() const { return state().created.id; }

  /// "bottega <verb> <a short name>"
  std::string Command(const std::string& verb) const;
  /// The command that moves it on.
  std::string NextCommand() const;
  /// Refuses `verb` in any other phase, naming the command that fits.
  void RequirePhase(const std::string& verb, std::initializer_list<Phase> allowed) const;
  /// As approval froze them; before that, the configuration's with the task's own on top.
  Bindings roles() const;

  /// Settles what a dead bottega left under way. True if it left the task running.
  bool Settle();
  void Unpark();
  /// Its next turns are for one answer of the planner's, who is also told `remark`.
  /// Meanwhile the suite runs on the base, until AwaitBase or the task's end in this process.
  void AskPlanner(const std::string& remark);
  /// Gives it turns until it rests. An interrupt leaves it stopped.
  void RunToRest();
  /// After an interrupt.
  void ParkAsInterrupted();
  void AwaitBase();
  /// From here on, `on_run` hears of each dispatch once it is known what it counted as.
  void Announce(std::function<void(const Dispatched&)> on_run);
  /// Tells notify_cmd of a stop, unless the person caused it.
  void NotifyOfStop() const;

  const Progress& progress() const override { return state(); }
  void Store(const NodeEvent& event) override;
  Placement placement() override;
  proof::Trial trial() override;
  /// As approval froze them; before that, the current ones.
  Settings settings() const override;
  Settings CurrentSettings() const override;
  std::string folder_of_settings() const override { return state().created.folder; }
  std::string Request() override;
  std::string ApprovedPlan() override;
  std::string AuthorRole() const override { return role::kImplementer; }

 private:
  const NodeLock& lock() const override { return lock_; }
  std::string BaseBranch() const override { return state().created.base; }
  std::string ProfileOf(const std::string& role) override { return roles().at(role); }
  Briefing Brief(const std::string& role) override;
  void TakeResult(const Receipt& receipt, engine::WorkFinished& finished) override;
  void Tell(const NodeEvent& event) override;
  void Wake() override;
  engine::Effect Decide(const engine::Facts& facts) override;
  void CutIfQueued();
  void StartBase();

  NodeLock lock_;
  Folder folder_;
  std::optional<std::string> remark_;  ///< While the planner's answer is owed.
  std::function<void(const Dispatched&)> on_run_ = [](const Dispatched& /*run*/) {};
  std::size_t announced_ = 0;
  std::future<engine::Proof> base_run_;
};

}  // namespace bottega::task
