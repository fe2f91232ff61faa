#include "core/proof/suite/testing.hpp"

#include <random>

#include <fmt/core.h>

#include "core/git/worktree.hpp"
#include "core/proof/suite/checkout.hpp"
#include "core/system/log.hpp"

namespace bottega::proof {

Testing::Testing(const git::Repository& repository, Protection& protection)
    : repository_(repository), protection_(protection) {
  std::random_device random;
  id_ = fmt::format("{:08x}{:08x}", random(), random());
}

Testing::~Testing() {
  try {
    RemoveTestCheckouts(*this, Removal::kOfEmptyOnes);
  } catch (const std::exception& error) {
    LogDebug("a test checkout stays: {}", error.what());
  }
}

const Strings& Testing::IncludedFiles() const {
  return included_.Get([&] { return git::IncludedFiles(repository_); });
}

std::vector<git::Change> Testing::ChangesBetween(const std::string& from, const std::string& to) {
  const std::scoped_lock lock(mutex_);
  if (compared_ != Strings{from, to}) changes_ = git::ChangesBetween(repository_.git(), from, to);
  compared_ = {from, to};
  return changes_;
}

bool Testing::IsFirstUseOf(const fs::path& checkout) {
  const std::scoped_lock lock(mutex_);
  return used_.insert(checkout).second;
}

}  // namespace bottega::proof
