#include "core/node/lane.hpp"

#include "core/system/text.hpp"

namespace bottega {

Lane::Place::Place(Lane& lane, QueuedWork& queued) : lane_(lane), queued_(&queued) {
  const std::scoped_lock lock(lane_.mutex_);
  lane_.waiting_.push_back(queued_);
  lane_.has_grown_.notify_all();
}

Lane::Place::~Place() {
  if (!is_waiting()) return;
  const auto unclaimed = lane_.Steady();
  lane_.Remove(queued_);
}

bool Lane::Place::is_waiting() const {
  const std::scoped_lock lock(lane_.mutex_);
  return Has(lane_.waiting_, queued_);
}

Lane::Claim::Claim(Lane& lane) : lane_(lane), claim_(lane.claimed_) {
  const std::scoped_lock lock(lane_.mutex_);
  queued_work_ = lane_.waiting_;
}

void Lane::AwaitLull() {
  constexpr std::chrono::milliseconds kLull{400};
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  std::unique_lock lock(mutex_);
  while (std::chrono::steady_clock::now() < deadline) {
    if (has_grown_.wait_for(lock, kLull) == std::cv_status::timeout) return;
  }
}

void Lane::Remove(QueuedWork* queued) {
  const std::scoped_lock lock(mutex_);
  std::erase(waiting_, queued);
}

}  // namespace bottega
