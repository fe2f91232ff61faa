#include "core/proof/suite/checkout_places.hpp"

#include <fmt/core.h>

#include "core/git/worktree.hpp"
#include "core/proof/suite/test_slot.hpp"
#include "core/system/disk_space.hpp"
#include "core/system/json_file.hpp"

namespace bottega::proof {
namespace {

constexpr const char* kCheckoutLedgerFile = "bottega-tests.json";
constexpr std::string_view kCheckoutPrefix = "tests.";
/// One for the base and one for the work. Each may hold all of a project's dependencies.
constexpr int kMostIdleCheckouts = 2;

std::string NameOfCheckout(CheckoutId id) {
  return fmt::format("{}{}{}", kCheckoutPrefix, id.slot, id.is_instrumented ? "-probes" : "");
}

fs::path StoreOfCheckout(const Testing& testing, CheckoutId id) {
  return testing.directory() / "checkouts" / NameOfCheckout(id);
}

void RemoveCheckout(const git::Repository& repository, CheckoutId id) {
  const fs::path folder = PlaceOfCheckout(repository, id).parent_path();
  RemoveTree(folder);
  git::RemoveWorktree(repository, folder);
}

/// Links to what the user has put beside the worktrees, so that a path such as ../library works.
void LinkNeighbours(const fs::path& place) {
  const fs::path folder = place.parent_path();
  for (const fs::path& neighbour : ListDirectory(folder.parent_path())) {
    const std::string name = neighbour.filename();
    const auto git_dir = git::GitDirOf(neighbour);
    const bool is_bottegas =
        name.starts_with(kCheckoutPrefix) || (git_dir && git::CheckoutBehind(*git_dir));
    if (!is_bottegas && !fs::exists(fs::symlink_status(folder / name)))
      fs::create_symlink(fs::path("..") / name, folder / name);
  }
}

bool StandsAlone(const fs::path& place) {
  return std::ranges::all_of(
      ListDirectory(place.parent_path().parent_path()),
      [](const fs::path& entry) { return entry.filename().string().starts_with(kCheckoutPrefix); });
}

/// A checkout on another file system than the git directory is not beside the user's clone, and
/// stays where it is.
void PutAway(const Testing& testing, CheckoutId id) {
  const git::Repository& repository = testing.repository();
  const fs::path place = PlaceOfCheckout(repository, id);
  const fs::path git_dir = git::GitDirOf(place).value();
  const fs::path store = StoreOfCheckout(testing, id);
  RemoveTree(store);
  fs::create_directories(store);
  std::error_code other_device;
  fs::rename(place, store / "files", other_device);
  if (other_device) return;
  {
    const FileLock lock = repository.LockSharedFiles();
    fs::rename(git_dir, store / "git");
  }
  RemoveCheckout(repository, id);
}

void BringBack(const Testing& testing, CheckoutId id) {
  const git::Repository& repository = testing.repository();
  const fs::path store = StoreOfCheckout(testing, id);
  const fs::path place = PlaceOfCheckout(repository, id);
  const fs::path git_dir = repository.common_dir() / "worktrees" / NameOfCheckout(id);
  const FileLock lock = repository.LockSharedFiles();
  // After the repository is moved or copied the checkout's path differs, and builds remember paths.
  const bool fits = git::PlaceOf(store / "git") == place && fs::exists(store / "files");
  if (!fits || fs::exists(place) || fs::exists(git_dir)) return;
  // `git gc` did not see the stored checkout. If its HEAD was pruned, restoring it would make the
  // user's own `git gc` and `git fetch` fail.
  if (!repository.git().HasObject(FirstLineOf(store / "git/HEAD"))) return;
  RemoveTree(store / "git/logs");
  fs::remove(store / "git/ORIG_HEAD");
  fs::create_directories(place.parent_path());
  fs::create_directories(git_dir.parent_path());
  fs::rename(store / "files", place);
  fs::rename(store / "git", git_dir);
}

void ForEachIdleCheckout(const Testing& testing, const std::function<void(CheckoutId)>& act) {
  for (int slot = CountOfSlots(testing); slot > 0; --slot) {
    const std::optional<NodeLock> lock = TryLockCheckout(testing, slot);
    if (!lock) continue;
    act({slot, true});
    act({slot, false});
  }
}

}  // namespace

fs::path PlaceOfCheckout(const git::Repository& repository, CheckoutId id) {
  return git::FreePlaceFor(repository, fs::path(NameOfCheckout(id)) / repository.name());
}

void MakeCheckout(const git::Repository& repository, CheckoutId id, const std::string& commit) {
  RemoveCheckout(repository, id);
  // Git names a worktree's git directory after its folder, so it is added under its own name.
  const fs::path place = PlaceOfCheckout(repository, id);
  const fs::path added = place.parent_path() / NameOfCheckout(id);
  git::AddWorktree(repository, added, "", commit);
  git::RenameWorktree(repository, added, place);
  LinkNeighbours(place);
}

std::optional<CheckoutLedger> LedgerOfCheckout(const git::Repository& repository, CheckoutId id) {
  const auto git_dir = git::GitDirOf(PlaceOfCheckout(repository, id));
  try {
    return git_dir ? ReadStored<CheckoutLedger>(*git_dir / kCheckoutLedgerFile) : std::nullopt;
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kRefused) throw;
    return std::nullopt;  // Another run has just taken the ledger.
  }
}

std::optional<CheckoutLedger> TakeLedgerOfCheckout(const git::Repository& repository,
                                                   CheckoutId id) {
  std::optional<CheckoutLedger> ledger = LedgerOfCheckout(repository, id);
  if (!ledger) return ledger;
  const fs::path place = PlaceOfCheckout(repository, id);
  fs::remove(git::GitDirOf(place).value() / kCheckoutLedgerFile);
  // Without namespaces, a run can leave files beside its checkout too.
  for (const fs::path& entry : ListDirectory(place.parent_path())) {
    if (entry != place) RemoveTree(entry);
  }
  LinkNeighbours(place);
  return ledger;
}

void PutLedgerOfCheckout(const fs::path& git_dir, const CheckoutLedger& ledger) {
  WriteStored(git_dir / kCheckoutLedgerFile, ledger);
}

void PutAwayTestCheckouts(const Testing& testing) {
  const git::Repository& repository = testing.repository();
  ForEachIdleCheckout(testing, [&](CheckoutId id) {
    const fs::path place = PlaceOfCheckout(repository, id);
    if (!fs::exists(place.parent_path())) return;
    if (id.slot > kMostIdleCheckouts ||
        !LedgerOfCheckout(repository, id).value_or(CheckoutLedger{}).is_worth_keeping) {
      RemoveCheckout(repository, id);
    } else if (StandsAlone(place)) {
      PutAway(testing, id);
    }
  });
}

void BringBackTestCheckouts(const Testing& testing) {
  ForEachIdleCheckout(testing, [&](CheckoutId id) {
    if (!fs::exists(StoreOfCheckout(testing, id))) return;
    BringBack(testing, id);
    RemoveTree(StoreOfCheckout(testing, id));
  });
}

std::int64_t RemoveTestCheckouts(const Testing& testing) {
  std::int64_t freed = 0;
  ForEachIdleCheckout(testing, [&](CheckoutId id) {
    freed += SpaceHeldBy(StoreOfCheckout(testing, id)) +
             SpaceHeldBy(PlaceOfCheckout(testing.repository(), id));
    RemoveTree(StoreOfCheckout(testing, id));
    RemoveCheckout(testing.repository(), id);
  });
  return freed;
}

}  // namespace bottega::proof
