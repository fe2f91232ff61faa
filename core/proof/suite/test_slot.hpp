// When a suite may run, among all the bottegas in one repository.
#pragma once

#include "core/proof/suite/testing.hpp"
#include "core/system/lock.hpp"

namespace bottega::proof {

/// The right to run one command in one test checkout.
class TestSlot {
 public:
  /// Waits until fewer than `most` others run, with 0 for no limit; or, if exclusive, none.
  /// Of the free checkouts, it takes the first that `is_best`, or else the first.
  TestSlot(const Testing& testing, int most, Sharing sharing,
           const std::function<bool(int)>& is_best);

  /// The number of the slot's checkout, from 1.
  int number() const { return number_; }
  const NodeLock& lock() const { return *lock_; }
  /// Whether another suite has run at any time since this slot was taken.
  bool HasHadCompany() const;

 private:
  fs::path directory_;
  std::optional<PatientLock> room_;
  std::optional<NodeLock> lock_;
  int number_ = 0;
  std::string token_;
  bool began_in_company_ = false;
};

/// How many checkouts there have been at most.
int CountOfSlots(const Testing& testing);
/// Nothing while that checkout is in use.
std::optional<NodeLock> TryLockCheckout(const Testing& testing, int number);

}  // namespace bottega::proof
