#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>

namespace bottega::rest {

/// Answers that seldom change, each kept for a while. Several threads may use it at once.
template <class Value>
class Expiring {
 public:
  explicit Expiring(std::chrono::seconds lifetime) : lifetime_(lifetime) {}

  template <class Fetch>
  Value Get(const std::string& key, const Fetch& fetch) {
    const std::scoped_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    if (!kept_.contains(key) || kept_.at(key).expiry <= now)
      kept_[key] = {fetch(), now + lifetime_};
    return kept_.at(key).value;
  }

 private:
  using Clock = std::chrono::steady_clock;
  struct Kept {
    Value value;
    Clock::time_point expiry;
  };

  std::chrono::seconds lifetime_;
  std::mutex mutex_;
  std::map<std::string, Kept> kept_;
};

}  // namespace bottega::rest
