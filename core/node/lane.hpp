// The merge queue of one branch: the nodes of this command that wait to land on it.
#pragma once

#include <condition_variable>
#include <mutex>
#include <shared_mutex>

#include "core/node/queued_work.hpp"

namespace bottega {

/// Thread-safe.
class Lane {
 public:
  /// A node's place in the queue. The destructor waits for any Claim to end.
  class Place {
   public:
    Place(Lane& lane, QueuedWork& queued);
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;
    ~Place();

    /// False once the queue's leader has landed this node's work.
    bool is_waiting() const;

   private:
    Lane& lane_;
    QueuedWork* queued_;
  };

  /// While a Claim exists, the queued nodes get no turn, so that the leader may act for them.
  class Claim {
   public:
    explicit Claim(Lane& lane);

    /// In order of arrival.
    const std::vector<QueuedWork*>& queued_work() const { return queued_work_; }
    /// Takes `queued` out of the queue. The leader must not touch it again.
    void Release(QueuedWork* queued) { lane_.Remove(queued); }

   private:
    Lane& lane_;
    std::unique_lock<std::shared_mutex> claim_;
    std::vector<QueuedWork*> queued_work_;
  };

  /// Waits briefly while nodes keep arriving, since one that just misses a merge would have to wait
  /// for a whole test run.
  void AwaitLull();

  /// While this lock is held, no leader in this command is half way through landing work.
  std::shared_lock<std::shared_mutex> Steady() { return std::shared_lock(claimed_); }

 private:
  void Remove(QueuedWork* queued);

  std::shared_mutex claimed_;
  std::mutex mutex_;
  std::condition_variable has_grown_;
  std::vector<QueuedWork*> waiting_;
};

}  // namespace bottega
