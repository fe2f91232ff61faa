#include "core/campaign/listing.hpp"

namespace bottega::campaign {

void Listing::Replace(const std::function<Forest()>& list) {
  const std::scoped_lock alone(replacing_);
  std::unique_lock lock(mutex_);
  newer_.clear();
  lock.unlock();
  Forest listed = list();
  lock.lock();
  for (const Entry& entry : forest_.entries()) {
    if (newer_.contains(entry.id())) listed.Put(entry);
  }
  forest_ = std::move(listed);
}

void Listing::Put(Entry entry) {
  const std::scoped_lock lock(mutex_);
  newer_.insert(entry.id());
  forest_.Put(std::move(entry));
}

}  // namespace bottega::campaign
