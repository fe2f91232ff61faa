#include "core/git/held_objects.hpp"

#include <fmt/core.h>

#include "core/git/locks.hpp"
#include "core/git/trees.hpp"
#include "core/system/log.hpp"

namespace bottega::git {

HeldObjects::~HeldObjects() {
  if (last_commit_.empty()) return;
  try {
    UpdateRef({"update-ref", "-d", ref_});
  } catch (const std::exception& error) {
    LogDebug("{} stays: {}", ref_, error.what());
  }
}

void HeldObjects::Hold(const std::string& tree, const std::string& commit) {
  const std::scoped_lock lock(mutex_);
  if (held_.contains({tree, commit})) return;
  if (!lock_) TakeNumber();
  Strings parents{last_commit_, commit};
  std::erase(parents, "");
  const std::string next = SnapshotCommit(repository_.git(), tree, parents, "Under test");
  UpdateRef({"update-ref", ref_, next});
  last_commit_ = next;
  held_.insert({tree, commit});
}

void HeldObjects::TakeNumber() {
  const fs::path folder = repository_.private_dir() / "held";
  fs::create_directories(folder);
  SilentReporter nobody;
  for (int number = 1; !lock_; ++number) {
    lock_ = NodeLock::Acquire(folder / fmt::format("{}.lock", number), nobody);
    ref_ = fmt::format("refs/bottega/held/{}", number);
  }
}

// A ref that cannot be written only leaves the objects as unprotected as git's own new ones are.
void HeldObjects::UpdateRef(const Strings& args) const {
  const Completed update =
      AttemptBesideOthers([&] { return repository_.git().Attempt(args, WithoutHooks()); });
  if (!update.ok()) LogDebug("cannot update {}: {}", ref_, ComplaintOf(update));
}

}  // namespace bottega::git
