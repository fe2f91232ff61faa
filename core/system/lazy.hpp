#pragma once

#include <mutex>
#include <optional>

namespace bottega {

/// A value that is made on its first use, by whichever thread comes first.
template <class Value>
class Lazy {
 public:
  /// If `make` throws, the next call tries again.
  template <class Make>
  Value& Get(const Make& make) const {
    const std::scoped_lock lock(mutex_);
    return value_ ? *value_ : value_.emplace(make());
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<Value> value_;
};

}  // namespace bottega
