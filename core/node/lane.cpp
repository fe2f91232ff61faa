#include "core/node/lane.hpp"

#include "core/system/text.hpp"

namespace bottega {

Lane::Place::Place(Lane& lane, Rider& rider) : lane_(lane), rider_(&rider) {
  const std::scoped_lock lock(lane_.mutex_);
  lane_.waiting_.push_back(rider_);
  lane_.has_grown_.notify_all();
}

Lane::Place::~Place() {
  if (!is_waiting()) return;
  const auto unclaimed = lane_.Steady();
  lane_.Remove(rider_);
}

bool Lane::Place::is_waiting() const {
  const std::scoped_lock lock(lane_.mutex_);
  return Has(lane_.waiting_, rider_);
}

Lane::Claim::Claim(Lane& lane) : lane_(lane), claim_(lane.claimed_) {
  const std::scoped_lock lock(lane_.mutex_);
  riders_ = lane_.waiting_;
}

void Lane::AwaitLull() {
  constexpr std::chrono::milliseconds kLull{400};
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  std::unique_lock lock(mutex_);
  while (std::chrono::steady_clock::now() < deadline) {
    if (has_grown_.wait_for(lock, kLull) == std::cv_status::timeout) return;
  }
}

void Lane::Remove(Rider* rider) {
  const std::scoped_lock lock(mutex_);
  std::erase(waiting_, rider);
}

}  // namespace bottega
