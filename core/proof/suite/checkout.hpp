// A test checkout is a worktree in which no agent works. For each run it holds one tree, what
// setup_cmd made, the included files and the caches, and nothing else.
#pragma once

#include "core/dispatch/shell.hpp"
#include "core/proof/proof.hpp"
#include "core/proof/suite/turn.hpp"

namespace bottega::proof {

/// In the checkout's git directory. Without it, the checkout is made anew.
struct CheckoutLedger {
  static constexpr int kVersion = 1;
  std::string setup;       ///< The folder and command with which it was set up.
  std::string setup_tree;  ///< Empty until that has worked.
  Strings made;            ///< By setup_cmd and the post-checkout hook.
  bool is_worth_keeping = false;
  std::string last_tree;
};
BOOST_DESCRIBE_STRUCT(CheckoutLedger, (), (setup, setup_tree, made, is_worth_keeping, last_tree))

class TestCheckout {
 public:
  TestCheckout(const Trial& trial, const Turn& turn);

  const git::Git& git() const { return git_; }
  /// An empty folder beside it, for one run.
  fs::path results_dir() const { return git_dir_ / "bottega-results"; }

  /// Makes it hold `tree`, with no other file but those that may stay.
  void Hold(const std::string& tree);
  bool NeedsSetup() const {
    return ledger_.setup_tree.empty() && !trial_.settings.setup_cmd.empty();
  }
  Ending SetUp(const fs::path& log);
  Ending Run(const ShellCommand& command);
  /// What the run made, and git does not ignore. A folder ends in a slash, and "*.o" is any such
  /// file.
  Strings Built() const;
  /// Until this, a later run trusts nothing in it.
  void Release();

 private:
  void Make(const std::string& commit);
  void Reset();
  bool IsSetUpFor(const std::string& tree) const;
  Strings Caches() const;
  Strings CachesThatHoldAfter(const std::string& last_tree) const;
  Strings Untracked() const;
  void RemoveAllBut(const Strings& kept) const;
  void NoteWhatWasMade();

  const Trial& trial_;
  JobSite site_;
  git::Git git_;
  fs::path git_dir_;
  CheckoutLedger ledger_;
  std::string tree_;
  std::string commit_;
};

enum class Removal { kOfEmptyOnes, kOfAll };

/// Those that are in use stay.
void RemoveTestCheckouts(const Testing& testing, Removal removal);

}  // namespace bottega::proof
