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

std::string NameOfCheckout(int number) { return fmt::format("{}{}", kCheckoutPrefix, number); }

fs::path StoreOfCheckout(const Testing& testing, int number) {
  return testing.directory() / "checkouts" / NameOfCheckout(number);
}

void RemoveCheckout(const git::Repository& repository, int number) {
  const fs::path folder = PlaceOfCheckout(repository, number).parent_path();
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
void PutAway(const Testing& testing, int number) {
  const git::Repository& repository = testing.repository();
  const fs::path place = PlaceOfCheckout(repository, number);
  const fs::path git_dir = git::GitDirOf(place).value();
  const fs::path store = StoreOfCheckout(testing, number);
  RemoveTree(store);
  fs::create_directories(store);
  std::error_code other_device;
  fs::rename(place, store / "files", other_device);
  if (other_device) return;
  {
    const FileLock lock = repository.LockSharedFiles();
    fs::rename(git_dir, store / "git");
  }
  RemoveCheckout(repository, number);
}

void BringBack(const Testing& testing, int number) {
  const git::Repository& repository = testing.repository();
  const fs::path store = StoreOfCheckout(testing, number);
  const fs::path place = PlaceOfCheckout(repository, number);
  const fs::path git_dir = repository.common_dir() / "worktrees" / NameOfCheckout(number);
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

void ForEachIdleCheckout(const Testing& testing, const std::function<void(int)>& act) {
  for (int number = CountOfSlots(testing); number > 0; --number) {
    if (const std::optional<NodeLock> lock = TryLockCheckout(testing, number)) act(number);
  }
}

}  // namespace

fs::path PlaceOfCheckout(const git::Repository& repository, int number) {
  return git::FreePlaceFor(repository, fs::path(NameOfCheckout(number)) / repository.name());
}

void MakeCheckout(const git::Repository& repository, int number, const std::string& commit) {
  RemoveCheckout(repository, number);
  // Git names a worktree's git directory after its folder, so it is added under its own name.
  const fs::path place = PlaceOfCheckout(repository, number);
  const fs::path added = place.parent_path() / NameOfCheckout(number);
  git::AddWorktree(repository, added, "", commit);
  git::RenameWorktree(repository, added, place);
  LinkNeighbours(place);
}

std::optional<CheckoutLedger> LedgerOfCheckout(const git::Repository& repository, int number) {
  const auto git_dir = git::GitDirOf(PlaceOfCheckout(repository, number));
  try {
    return git_dir ? ReadStored<CheckoutLedger>(*git_dir / kCheckoutLedgerFile) : std::nullopt;
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kRefused) throw;
    return std::nullopt;  // Another run has just taken the ledger.
  }
}

std::optional<CheckoutLedger> TakeLedgerOfCheckout(const git::Repository& repository, int number) {
  std::optional<CheckoutLedger> ledger = LedgerOfCheckout(repository, number);
  if (!ledger) return ledger;
  const fs::path place = PlaceOfCheckout(repository, number);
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
  ForEachIdleCheckout(testing, [&](int number) {
    const fs::path place = PlaceOfCheckout(repository, number);
    if (!fs::exists(place.parent_path())) return;
    if (number > kMostIdleCheckouts ||
        !LedgerOfCheckout(repository, number).value_or(CheckoutLedger{}).is_worth_keeping) {
      RemoveCheckout(repository, number);
    } else if (StandsAlone(place)) {
      PutAway(testing, number);
    }
  });
}

void BringBackTestCheckouts(const Testing& testing) {
  ForEachIdleCheckout(testing, [&](int number) {
    if (!fs::exists(StoreOfCheckout(testing, number))) return;
    BringBack(testing, number);
    RemoveTree(StoreOfCheckout(testing, number));
  });
}

std::int64_t RemoveTestCheckouts(const Testing& testing) {
  std::int64_t freed = 0;
  ForEachIdleCheckout(testing, [&](int number) {
    freed += SpaceHeldBy(StoreOfCheckout(testing, number)) +
             SpaceHeldBy(PlaceOfCheckout(testing.repository(), number));
    RemoveTree(StoreOfCheckout(testing, number));
    RemoveCheckout(testing.repository(), number);
  });
  return freed;
}

}  // namespace bottega::proof
