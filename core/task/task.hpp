#pragma once

#include <future>
#include <initializer_list>

#include "core/node/node.hpp"
#include "core/task/folder.hpp"

namespace bottega::task {

/// A task that this process has locked.
class Task : private NodeHome, private Requirements {
 public:
  /// `folder` must hold the lock. `label`, if any, starts each of the task's messages.
  Task(Session& session, std::unique_ptr<Folder> folder, const std::string& label = {});
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  ~Task() override;

  Node& node() { return node_; }
  Folder& folder() { return *folder_; }
  const State& state() const { return folder_->state(); }
  const std::string& id() const { return state().created.id; }
  Session& session() const { return node_.session(); }
  const git::Repository& repository() const { return node_.repository(); }
  Reporter& reporter() { return node_.reporter(); }
  Workspace& workspace() { return node_.workspace(); }

  /// "bottega <verb> <a short name>"
  std::string Command(const std::string& verb) const;
  std::string Command(const Move& move) const;
  /// The command that moves the task on.
  std::string NextCommand() const { return Command(state().next_move()); }
  /// Refuses `verb` in any other phase, naming the command that fits.
  void RequirePhase(const std::string& verb, std::initializer_list<Phase> allowed) const;

  /// The role bindings frozen at approval; before that, the configuration's plus the task's own.
  Bindings roles() const;

  /// Gives the node the route as FitRoute leaves it now.
  void FollowRoute(bool is_merging);
  /// Recovers what a crashed bottega left unfinished. True if the task was left running.
  bool Settle();
  /// Makes the next turns run the planner, which is also told `remark`. Meanwhile the base's tests
  /// run in the background, until AwaitBase or this object's destruction.
  void AskPlanner(const std::string& remark);
  void AwaitBase();
  /// From here on, `on_run` is called for each agent run once its outcome is final.
  void Announce(std::function<void(const Dispatched&)> on_run);
  /// Tells notify_cmd of a stop, unless the person caused it.
  void NotifyOfStop() const;

 private:
  const Progress& progress() const override { return state(); }
  void Store(const NodeEvent& event) override;
  Placement placement() override;
  Briefing Brief(const std::string& role) override;
  void TakeProduct(const Receipt& receipt, const fs::path& run_dir,
                   engine::WorkFinished& finished) override;
  void CompleteInput(proof::FloorInput& input) override;
  std::optional<std::string> ProfileOf(const std::string& role) override {
    return roles().at(role);
  }
  std::optional<Settings> FrozenSettings() const override;
  std::optional<Settings> OwnSettings() const override;

  void Tell(const NodeEvent& event);
  void CutIfQueued();
  void StartBase();

  std::unique_ptr<Folder> folder_;
  Node node_;
  std::string remark_;  ///< For the planner.
  std::function<void(const Dispatched&)> on_run_ = [](const Dispatched& /*run*/) {};
  std::size_t announced_ = 0;
  std::future<engine::Proof> base_run_;
};

}  // namespace bottega::task
