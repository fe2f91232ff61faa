// Who waits, in one command, to land on one branch.
#pragma once

#include <condition_variable>
#include <mutex>
#include <shared_mutex>

#include "core/node/rider.hpp"

namespace bottega {

/// Several threads may use it at once.
class Lane {
 public:
  /// A rider's place in the queue. Giving it up waits for any claim to end.
  class Place {
   public:
    Place(Lane& lane, Rider& rider);
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;
    ~Place();

    /// False once a holder has landed it.
    bool is_waiting() const;

   private:
    Lane& lane_;
    Rider* rider_;
  };

  /// While it lasts, the riders in it get no turn, so that the holder may act for them.
  class Claim {
   public:
    explicit Claim(Lane& lane);

    /// In the order in which they came.
    const std::vector<Rider*>& riders() const { return riders_; }
    /// It needs the lane no longer. The holder must not touch it again.
    void Release(Rider* rider) { lane_.Remove(rider); }

   private:
    Lane& lane_;
    std::unique_lock<std::shared_mutex> claim_;
    std::vector<Rider*> riders_;
  };

  /// Waits a moment while riders keep coming: one that just misses a batch waits for a whole proof.
  void AwaitLull();

  /// While it is held, the target is never half way through a batch of this command's.
  std::shared_lock<std::shared_mutex> Steady() { return std::shared_lock(claimed_); }

 private:
  void Remove(Rider* rider);

  std::shared_mutex claimed_;
  std::mutex mutex_;
  std::condition_variable has_grown_;
  std::vector<Rider*> waiting_;
};

}  // namespace bottega
