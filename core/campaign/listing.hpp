#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "core/campaign/forest.hpp"

namespace bottega::campaign {

/// The forest as last listed, plus the entries put in since. Safe to use from several threads.
class Listing {
 public:
  /// Replaces the forest with the result of `list`, but keeps entries put in while `list` ran.
  void Replace(const std::function<Forest()>& list);
  void Put(Entry entry);

  /// Calls `read` on the forest under the lock, and returns its result.
  auto Read(const auto& read, const auto&... arguments) const {
    const std::scoped_lock lock(mutex_);
    return std::invoke(read, forest_, arguments...);
  }

 private:
  std::mutex replacing_;  ///< Overlapping calls of Replace would clear each other's `newer_`.
  mutable std::mutex mutex_;
  Forest forest_;
  std::set<std::string> newer_;
};

}  // namespace bottega::campaign
