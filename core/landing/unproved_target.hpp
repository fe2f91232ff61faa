// Pull requests are merged one at a time, so a batch can be cut short at a tree that nothing has
// proved. What fails there must not pass for a known failure of the target.
#pragma once

#include "core/node/run.hpp"

namespace bottega {

class UnprovedTarget {
 public:
  UnprovedTarget(const Run& run, const std::string& target);

  /// The commit whose failures are the known ones: `tip`, or where such a batch began.
  std::string LastProved(const std::string& tip) const;
  /// Before the first merge onto `tip`.
  void Begin(const std::string& tip) const;
  /// The target holds a tree that was proved.
  void End() const { fs::remove(file_); }

 private:
  const git::Git& git_;
  fs::path file_;
};

}  // namespace bottega
