// A test checkout is a worktree in which no agent works. For a clean run it holds what a fresh
// clone would, the included files and the caches that the user listed.
#pragma once

#include "core/dispatch/shell.hpp"
#include "core/proof/proof.hpp"
#include "core/proof/suite/checkout_places.hpp"
#include "core/proof/suite/request.hpp"
#include "core/proof/suite/suite_run.hpp"
#include "core/proof/suite/test_slot.hpp"

namespace bottega::proof {

/// One object serves one run.
class TestCheckout {
 public:
  TestCheckout(const FloorInput& input, const SuiteRequest& request, const TestSlot& slot);

  const git::Git& git() const { return git_; }
  /// An empty folder outside the checkout.
  fs::path results_dir() const { return git_dir_ / "bottega-results"; }

  /// Checks out the tree, and runs setup unless that is reused. Notes in `run` how it went.
  Ending Prepare(const fs::path& setup_log, RunRecord& run);
  Ending Run(const ShellCommand& command);
  /// Notes in `run` the files that the command has built or rewritten.
  void NoteWhatChanged(RunRecord& run) const;
  /// The numbers of the probes that recorded, in order.
  std::vector<std::size_t> ProbesThatRan() const;
  /// Until this is called, a later run trusts nothing in the checkout.
  void Release();

 private:
  struct Differences {
    Strings untracked;
    Strings modified;
  };

  void CheckOutOver(const CheckoutLedger& earlier, RunRecord& run);
  void CheckOutAfresh();
  void Reset();
  void Instrument(const Instrumentation& instrumentation);
  /// Probes that an earlier run has left in a build name another folder, and so cannot record.
  fs::path probes_dir() const { return results_dir() / request_.subject(); }
  Ending SetUp(const fs::path& log, RunRecord& run);
  Strings BuildFoldersAmong(Strings ignored) const;
  /// The folders among `caches` that are there, and fit the tree.
  Strings UsableCaches(const Strings& caches, const std::string& last_tree) const;
  /// A folder that holds nothing tracked is listed as one entry.
  Differences DifferencesFromIndex() const;

  const FloorInput& input_;
  const SuiteRequest& request_;
  JobContext job_;
  CheckoutId id_;
  git::Git git_;
  fs::path git_dir_;
  std::string commit_;
  CheckoutLedger ledger_;
  Strings modified_by_setup_;
};

/// Whether a run should take that test checkout before others.
bool IsBestCheckoutFor(const FloorInput& input, const SuiteRequest& request, int number);

}  // namespace bottega::proof
