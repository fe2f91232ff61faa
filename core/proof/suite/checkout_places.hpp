// Where the test checkouts are. While one is in use, it is `tests.N/NAME` among the worktrees, with
// the repository's own name. When no other worktree is there, it waits in the git directory.
#pragma once

#include <boost/describe/class.hpp>

#include "core/proof/suite/testing.hpp"

namespace bottega::proof {

/// Each TestSlot has two checkouts. Runs with probes or a mutant use the second, and no others do.
struct CheckoutId {
  int slot = 0;
  bool is_instrumented = false;
};

inline constexpr int kSlotOfInstrumented = 2;

/// What a test checkout holds. One that has no ledger is in use, or is made anew.
struct CheckoutLedger {
  static constexpr int kVersion = 1;
  std::string setup;   ///< The folder and command with which it was set up.
  std::string origin;  ///< The tree for which it was set up. Empty until that has worked.
  Strings made;        ///< By setup_cmd and the post-checkout hook.
  bool is_worth_keeping = false;
  std::string last_tree;
};
BOOST_DESCRIBE_STRUCT(CheckoutLedger, (), (setup, origin, made, is_worth_keeping, last_tree))

fs::path PlaceOfCheckout(const git::Repository& repository, CheckoutId id);
/// Replaces whatever is there. The checkout has no files yet.
void MakeCheckout(const git::Repository& repository, CheckoutId id, const std::string& commit);

std::optional<CheckoutLedger> LedgerOfCheckout(const git::Repository& repository, CheckoutId id);
/// Removes the ledger and gives it to the turn's holder, who puts it back when the checkout is in
/// order again.
std::optional<CheckoutLedger> TakeLedgerOfCheckout(const git::Repository& repository,
                                                   CheckoutId id);
void PutLedgerOfCheckout(const fs::path& git_dir, const CheckoutLedger& ledger);

// The three functions below pass over the checkouts that are in use.
/// Removes the checkouts of all but the first two slots, and those that hold nothing worth keeping.
/// If no other worktree is beside the checkouts that stay, they move into the git directory.
void PutAwayTestCheckouts(const Testing& testing);
void BringBackTestCheckouts(const Testing& testing);
/// Gives the bytes freed.
std::int64_t RemoveTestCheckouts(const Testing& testing);

}  // namespace bottega::proof
