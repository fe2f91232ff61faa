// Pull requests are merged one at a time, so an interrupted batch can leave the target at a tree
// that was never checked. Tests that fail there must not count as known failures of the target.
#pragma once

#include "core/node/session.hpp"

namespace bottega {

class UnprovedTarget {
 public:
  UnprovedTarget(const Session& session, const std::string& target);

  /// The commit that defines the known failures: `tip`, or where an unfinished batch began.
  std::string LastProved(const std::string& tip) const;
  /// Call before a batch's first merge onto `tip`.
  void Begin(const std::string& tip) const;
  /// Call once the target is at a tree that was checked.
  void End() const { fs::remove(file_); }

 private:
  const git::Git& git_;
  fs::path file_;
};

}  // namespace bottega
