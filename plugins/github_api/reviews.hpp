#pragma once

#include "github_api/repository.hpp"

namespace bottega::github {

sdk::Reviews ReviewsOn(Repository& repository, std::int64_t pull);
sdk::Comment Reply(Repository& repository, const sdk::ReplyToThread& request);

/// Threads are read over REST, which is free while nothing changes. Only GraphQL knows which are
/// resolved, each query counts against a rate limit, and resolving one changes nothing that REST
/// shows. So this asks when the comments changed, and otherwise only as often as a ration allows.
///
/// A thread's id is that of its first comment.
class ThreadWatch {
 public:
  sdk::Threads List(Repository& repository, std::int64_t pull);
  void Resolve(Repository& repository, const sdk::ResolveThread& request);

 private:
  using Clock = std::chrono::steady_clock;
  struct Seen {
    std::size_t comments_hash = 0;
    std::set<std::string> resolved;
    Clock::time_point ration_spent_until;
  };

  static bool TakeFromRation(Seen& seen);

  std::mutex mutex_;
  std::map<std::pair<const Repository*, std::int64_t>, Seen> seen_;
};

}  // namespace bottega::github
