// Decides which runs a piece of work needs, and which kept runs may answer for it.
#pragma once

#include "core/proof/suite/base_run.hpp"
#include "core/proof/suite/verdict.hpp"

namespace bottega::proof {

class Suite {
 public:
  /// Says that a run needs no second try.
  using IsSettled = std::function<bool(const SuiteRun&)>;

  explicit Suite(const Trial& trial) : trial_(trial), base_(trial) {}

  BaseRun& base() { return base_; }
  const SuiteRun& OnBase() { return base_.Get(); }
  /// The whole suite on the work. Unless the trial may reuse, it is a clean run made for this work.
  const SuiteRun& Prove();
  /// As Prove, but a failure that this command has just seen is not run again.
  const SuiteRun& OnWork();
  /// Whether that run may not decide, so that what rests on it has to be checked again.
  bool IsProvisional() { return trial_.may_reuse && !OnWork().is_clean; }
  /// Makes the first try of that clean run, and keeps it for Prove.
  void RunCleanAhead();

  /// For a run that may reuse anything. With `files` and a quick_test_cmd, it is of that command.
  SuiteRequest RequestFor(const std::string& tree, const std::string& name,
                          const std::string& purpose, const Strings& files = {});
  /// RequestFor for a mix of the work and the base, which reuses only what the work's own run used.
  SuiteRequest RequestForMix(const std::string& tree, const std::string& name,
                             const std::string& purpose, const Strings& files = {});
  /// For a run of code that lacks some of the work, and so may never end.
  double TimeoutWithoutTheWork();
  /// A run that is kept for this work, or else a new one. Unless the first try `is_settled`, a
  /// clean one follows.
  SuiteRun On(const SuiteRequest& request, const IsSettled& is_settled);
  /// For a command other than the suite, on the work. A failure is never taken from an earlier run.
  SuiteRun RunCheck(const std::string& line, const std::string& name, const std::string& purpose);

  /// Beside the base's run.
  Verdict VerdictOn(const SuiteRun& run, Extent extent = Extent::kWholeSuite);
  /// For a floor that needs a suite which passes on the work: its refusal, if that does not.
  std::optional<Proof> NotTried();

  /// As RunRecord has them.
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
  bool IsOwn(const SuiteRun& run) const { return run.made_for == trial_.owner(); }

  const Trial& trial_;
  BaseRun base_;
  std::optional<SuiteRun> work_;
  std::optional<std::string> request_;
  bool ran_beside_base_ = false;
};

}  // namespace bottega::proof
