// How a running command responds to `stop` and `note --now` from another terminal.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>
#include <thread>

#include "core/engine/history.hpp"
#include "core/engine/stops.hpp"
#include "core/node/stop_requests.hpp"
#include "core/system/interrupt.hpp"

namespace bottega {

/// A node's directory, followed by those of its ancestors, such as its story.
using Lineage = std::vector<fs::path>;

class ActiveWork;

/// Receives requests on a background thread, and passes them to the ActiveWork. Thread-safe.
class Steering {
 public:
  explicit Steering(const git::Repository& repository) : repository_(repository) {}
  ~Steering();

  /// Starts accepting requests from other terminals.
  void Listen();
  /// `wake` is called, on another thread, for each stop request. It may be empty.
  void OnStop(std::function<void()> wake);

  /// The stop that keeps this work from starting in this command, if any.
  std::optional<engine::Stop> StopOf(const Lineage& lineage) const;
  bool has_heard_stop() const { return has_heard_stop_; }

 private:
  friend class ActiveWork;

  void KeepListening();
  // ReadMail, Heed and StandingStopOf need `mutex_` to be held.
  void ReadMail();
  Strings Heed(const StopRequest& request);
  std::optional<engine::Stop> StandingStopOf(const Lineage& lineage) const;

  const git::Repository& repository_;
  mutable std::mutex mutex_;
  std::condition_variable has_changed_;
  std::optional<Mailbox> mailbox_;
  std::function<void()> wake_;
  std::set<ActiveWork*> present_;
  std::map<fs::path, Strings> heeded_;  ///< By unanswered request: the work that it reached.
  /// By stopped directory: whether that work has parked, so that a person may now resume it.
  std::map<fs::path, bool> stops_;
  std::atomic<bool> has_heard_stop_ = false;
  bool is_closing_ = false;
  std::thread listener_;
};

/// Registers work as running. A `stop` of that work returns only once this object is destroyed.
class ActiveWork {
 public:
  ActiveWork(Steering& steering, Lineage lineage, std::string name);
  ActiveWork(const ActiveWork&) = delete;
  ActiveWork& operator=(const ActiveWork&) = delete;
  ~ActiveWork();

  /// While this object exists, a stop interrupts whatever this thread runs.
  class Interruptible {
   public:
    explicit Interruptible(ActiveWork& active);
    Interruptible(const Interruptible&) = delete;
    Interruptible& operator=(const Interruptible&) = delete;
    ~Interruptible();

   private:
    ActiveWork& active_;
    Interruption interruption_;
    InterruptScope scope_{&interruption_};
  };

  /// The stop that a person has requested for this work, if any.
  std::optional<engine::Stop> stop() const;
  /// Notes that the stop has been recorded in the work's history.
  void Settle();

  /// Call before reading notes, which satisfies any earlier `note --now`.
  void ForgetRepeat();
  /// For the rest of the current Interruptible, `note --now` interrupts it too.
  void BeginDispatch();
  /// Whether a request interrupted the last Interruptible.
  bool was_cut() const { return was_cut_; }

 private:
  friend class Steering;

  /// Needs the mutex of `steering_` to be held.
  void CutIfAsked();

  Steering& steering_;
  Lineage lineage_;
  std::string name_;
  std::optional<engine::Stop> stop_;
  Interruption* exposed_ = nullptr;
  bool is_dispatching_ = false;
  bool is_to_repeat_ = false;
  std::atomic<bool> was_cut_ = false;
};

}  // namespace bottega
