#include "core/proof/suite/testing.hpp"

#include <random>

#include <fmt/core.h>

#include "core/git/commits.hpp"
#include "core/git/worktree.hpp"
#include "core/proof/suite/checkout_places.hpp"
#include "core/system/hash.hpp"
#include "core/system/log.hpp"

namespace bottega::proof {

Testing::Testing(const git::Repository& repository, Protection& protection)
    : repository_(repository), protection_(protection) {
  std::random_device random;
  id_ = fmt::format("{:08x}{:08x}", random(), random());
}

Testing::~Testing() {
  try {
    PutAwayTestCheckouts(*this);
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

std::string Testing::HashOfSurroundings() const {
  Environment variables = CurrentEnvironment();
  UnsetAll(variables, {"_", "OLDPWD", "PWD", "SHLVL"});
  Strings parts = AssignmentsOf(variables);
  // Sizes and times stand for contents, since an included folder may be large.
  for (const std::string& file : IncludedFiles()) {
    const fs::path path = repository_.checkout() / file;
    std::error_code unreadable;
    parts.push_back(fmt::format("{} {} {}", file, fs::file_size(path, unreadable),
                                fs::last_write_time(path, unreadable).time_since_epoch().count()));
  }
  return Sha256(git::NulTerminated(parts));
}

std::string Testing::TreeWith(const std::string& start, const Strings& entries) {
  const git::TreeBuilder builder(repository_.git(), start);
  builder.Take(entries);
  std::string tree = builder.Write();
  held_.Hold(tree);
  return tree;
}

void Testing::BringBackCheckouts() {
  has_checkouts_.Get([&] {
    BringBackTestCheckouts(*this);
    return true;
  });
}

}  // namespace bottega::proof
