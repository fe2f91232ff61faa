#pragma once

#include <mutex>
#include <set>

#include "core/git/repository.hpp"
#include "core/system/lock.hpp"

namespace bottega::git {

/// Keeps trees and commits that no other ref holds from `git gc`, for as long as it lives. Several
/// threads may use it at once.
///
/// It has one ref, `refs/bottega/held/N`, at the end of a chain of commits. N is the first number
/// that no live command has locked, so the next command replaces a ref that a crash has left.
class HeldObjects {
 public:
  explicit HeldObjects(const Repository& repository) : repository_(repository) {}
  HeldObjects(const HeldObjects&) = delete;
  HeldObjects& operator=(const HeldObjects&) = delete;
  ~HeldObjects();

  void Hold(const std::string& tree, const std::string& commit = {});

 private:
  void TakeNumber();
  void UpdateRef(const Strings& args) const;

  const Repository& repository_;
  std::mutex mutex_;
  std::optional<NodeLock> lock_;
  std::string ref_;
  std::string last_commit_;
  std::set<Strings> held_;
};

}  // namespace bottega::git
