// The floors for work that no node of bottega's has made.
#pragma once

#include "core/proof/findings.hpp"
#include "core/proof/floors/mutants.hpp"
#include "core/proof/floors/reach.hpp"
#include "core/proof/hunks.hpp"

namespace bottega::proof {

struct BranchRequest {
  fs::path directory;  ///< Where the person stands.
  std::string ref;     ///< Empty for the files as they are.
  std::string base;    ///< Empty for the usual one.
  Strings accepted;
  std::string reason;
  bool tries_hunks = false;
  bool is_thorough = false;
  /// The proof reuses what earlier runs left, and makes no clean run.
  bool is_quick = false;
};

struct TestCounts {
  int passed = 0;
  int failed = 0;
  int skipped = 0;
};
BOOST_DESCRIBE_STRUCT(TestCounts, (), (passed, failed, skipped))

struct BranchProof {
  std::string tree;
  git::Tip base;
  bool is_quick = false;
  std::vector<Proof> proofs;
  Disclosure disclosure;
  TestCounts counts;
  ReachResult reach;
  MutantsResult mutants;
  std::optional<std::vector<Place>> unguarded;

  /// It passes, and its findings are accepted.
  bool Holds(const Proof& proof) const;
  bool is_proved() const;
};

/// By the base's settings. It changes nothing in the checkout.
BranchProof ProveBranch(Context& context, Testing& testing, const Masker& masker,
                        const BranchRequest& request);

/// Runs the suite on the checkout's last commit, as it would run before an implementer.
Proof TrySuite(Context& context, Testing& testing, const Masker& masker, const Settings& settings);

/// Who is at the keyboard, for the record of an acceptance.
std::string PersonIn(const git::Repository& repository);

}  // namespace bottega::proof
