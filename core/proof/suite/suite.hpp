// Decides which test runs a piece of work needs, and which cached runs can be used instead.
#pragma once

#include "core/proof/suite/base_run.hpp"
#include "core/proof/suite/verdict.hpp"

namespace bottega::proof {

class Suite {
 public:
  /// Returns true for a run that needs no second try.
  using IsSettled = std::function<bool(const SuiteRun&)>;

  explicit Suite(const FloorInput& input) : input_(input), base_(input) {}

  BaseRun& base() { return base_; }
  const SuiteRun& OnBase() { return base_.Get(); }
  /// The whole suite on the work. Unless the input may reuse, it is a clean run made for this work.
  const SuiteRun& Prove();
  /// As Prove, but a failure that this command has just seen is not run again.
  const SuiteRun& OnWork();
  /// Whether the work's run reused earlier output, so that a clean run must confirm it.
  bool IsProvisional() { return input_.may_reuse && !OnWork().is_clean; }
  /// Makes the first try of the clean run ahead of time, and caches it for Prove.
  void RunCleanAhead();

  /// A request that may reuse anything. Given `files`, it runs quick_test_cmd if that is set.
  SuiteRequest RequestFor(const std::string& tree, const std::string& name,
                          const std::string& purpose, const Strings& files = {});
  /// RequestFor for a mix of the work and the base, which reuses only what the work's own run used.
  SuiteRequest RequestForMix(const std::string& tree, const std::string& name,
                             const std::string& purpose, const Strings& files = {});
  /// The timeout for code that lacks part of the change, and so may never end.
  double TimeoutWithoutTheWork();
  /// A cached run for this work, or else a new one. Unless the first try `is_settled`, a clean run
  /// follows.
  SuiteRun On(const SuiteRequest& request, const IsSettled& is_settled);
  /// For a command other than the suite, on the work. A failure is never taken from an earlier run.
  SuiteRun RunCheck(const std::string& line, const std::string& name, const std::string& purpose);

  /// Judges `run` against the base's run.
  Verdict VerdictOn(const SuiteRun& run, Extent extent = Extent::kWholeSuite);
  /// For a check that needs a passing suite: its "not-tried" refusal, if the suite fails.
  std::optional<Proof> NotTried();

  /// The fields of the same names in RunRecord.
  struct Products {
    Strings built;
    Strings ignored;
  };
  /// What the suite is known to make, on the base and on the work.
  Products KnownProducts();

 private:
  SuiteRequest WorkRequest() const;
  SuiteRun ProveAnew(bool takes_failure);
  SuiteRun FirstTryBesideBase();
  SuiteRun Settle(SuiteRun first);
  SuiteRun SecondTry(SuiteRequest request, SuiteRun first);
  void EarnExcuse(SuiteRun& run);
  bool IsOwn(const SuiteRun& run) const { return run.made_for == input_.owner(); }

  const FloorInput& input_;
  BaseRun base_;
  std::optional<SuiteRun> work_;
  std::optional<std::string> request_;
  bool ran_beside_base_ = false;
};

}  // namespace bottega::proof
