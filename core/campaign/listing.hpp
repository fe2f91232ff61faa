#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "core/campaign/forest.hpp"

namespace bottega::campaign {

/// The forest as last listed, with all that was learnt since. Several threads may use it at once.
class Listing {
 public:
  /// Takes what `list` gives, but keeps each entry that is put in while that takes its time.
  void Replace(const std::function<Forest()>& list);
  void Put(Entry entry);

  /// Gives what `read` makes of the forest, which nobody changes meanwhile.
  template <class Reader>
  auto Read(const Reader& read) const {
    const std::scoped_lock lock(mutex_);
    return read(forest_);
  }

 private:
  std::mutex replacing_;  ///< A second listing would forget what is newer than the first.
  mutable std::mutex mutex_;
  Forest forest_;
  std::set<std::string> newer_;
};

}  // namespace bottega::campaign
