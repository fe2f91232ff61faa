#include "core/proof/suite/test_slot.hpp"

#include <fmt/core.h>

namespace bottega::proof {
namespace {

constexpr std::uint32_t kDoor = 0;
constexpr std::uint32_t kRoom = 1;
constexpr const char* kLastToBegin = "last";

fs::path LockFileOf(const Testing& testing, int number) {
  return testing.directory() / fmt::format("checkout-{}.lock", number);
}

}  // namespace

TestSlot::TestSlot(const Testing& testing, int most, Sharing sharing,
                   const std::function<bool(int)>& is_best)
    : directory_(testing.directory()) {
  // A run that waits to be alone holds the `door` lock, so that later runs cannot starve it.
  const PatientLock door(directory_ / "turns.lock", kDoor);
  room_.emplace(directory_ / "turns.lock", kRoom, sharing);
  const int candidates =
      most > 0 ? std::min(most, CountOfSlots(testing) + 1) : CountOfSlots(testing) + 1;
  for (int number = 1; number <= candidates && !lock_; ++number) {
    if (is_best(number)) lock_ = TryLockCheckout(testing, number);
    if (lock_) number_ = number;
  }
  while (!lock_ && !(lock_ = TryLockCheckout(testing, ++number_))) {
    if (number_ != most) continue;
    AwaitNextTry();
    number_ = 0;
  }
  for (int other = CountOfSlots(testing); other > 0; --other) {
    if (other != number_ && NodeLock::IsHeld(LockFileOf(testing, other))) began_in_company_ = true;
  }
  token_ = fmt::format("{} {}", testing.id(), number_);
  WriteFile(directory_ / kLastToBegin, token_);
}

bool TestSlot::HasHadCompany() const {
  return began_in_company_ || FirstLineOf(directory_ / kLastToBegin) != token_;
}

int CountOfSlots(const Testing& testing) {
  int count = 0;
  while (fs::exists(LockFileOf(testing, count + 1))) ++count;
  return count;
}

std::optional<NodeLock> TryLockCheckout(const Testing& testing, int number) {
  SilentReporter nobody;
  return NodeLock::Acquire(LockFileOf(testing, number), nobody);
}

}  // namespace bottega::proof
