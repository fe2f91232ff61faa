// What a command does about `stop` and `note --now`.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>
#include <thread>

#include "core/engine/history.hpp"
#include "core/node/pleas.hpp"
#include "core/system/interrupt.hpp"

namespace bottega {

/// The reason of work that a person stopped by its own name. It waits for that person.
inline constexpr const char* kStoppedByPerson = "stopped";
/// The reason of work that was stopped along with other work. The next run takes it up.
inline constexpr const char* kPaused = "paused";

bool IsPersonsStop(const engine::Stop& stop);

/// The directory of some work, and then those of the work above it.
using Lineage = std::vector<fs::path>;

class Presence;

/// Several threads may use it at once.
class Steering {
 public:
  explicit Steering(const git::Repository& repository) : repository_(repository) {}
  ~Steering();

  /// From here on the command can be reached.
  void Listen();
  /// `wake` is called, on another thread, for each stop that is heard. It may be empty.
  void OnStop(std::function<void()> wake);

  /// Why such work must not start in this command, if it must not.
  std::optional<engine::Stop> StopOf(const Lineage& lineage) const;
  bool has_heard_stop() const { return has_heard_stop_; }

 private:
  friend class Presence;

  void KeepListening();
  /// These need the mutex.
  void ReadMail();
  Strings Heed(const Plea& plea);
  std::optional<engine::Stop> StandingStopOf(const Lineage& lineage) const;

  const git::Repository& repository_;
  mutable std::mutex mutex_;
  std::condition_variable has_changed_;
  std::optional<Mailbox> mailbox_;
  std::function<void()> wake_;
  std::set<Presence*> present_;
  std::map<fs::path, Strings> heeded_;  ///< Whom each plea reached, until it is answered.
  /// By directory: whether that work itself has stopped, and may now be set going by a person.
  std::map<fs::path, bool> stops_;
  std::atomic<bool> has_heard_stop_ = false;
  bool is_closing_ = false;
  std::thread listener_;
};

/// Work that is under way. A `stop` of it returns only when this has gone.
class Presence {
 public:
  Presence(Steering& steering, Lineage lineage, std::string name);
  Presence(const Presence&) = delete;
  Presence& operator=(const Presence&) = delete;
  ~Presence();

  /// While it lasts, a stop ends whatever this thread runs.
  class Exposure {
   public:
    explicit Exposure(Presence& presence);
    Exposure(const Exposure&) = delete;
    Exposure& operator=(const Exposure&) = delete;
    ~Exposure();

   private:
    Presence& presence_;
    Interruption interruption_;
    InterruptScope scope_{&interruption_};
  };

  /// Why it has to stop, if it has.
  std::optional<engine::Stop> stop() const;
  /// The stop is on its record.
  void Settle();

  /// Before its notes are read: a plea to repeat that came earlier needs nothing more.
  void ForgetRepeat();
  /// For the rest of this exposure, a plea to repeat ends it too.
  void BeginDispatch();
  /// Whether a plea ended the last exposure.
  bool was_cut() const { return was_cut_; }

 private:
  friend class Steering;

  /// It needs the mutex.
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
