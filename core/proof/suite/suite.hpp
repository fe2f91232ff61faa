// Runs the repository's own commands on any tree, in a test checkout.
#pragma once

#include "core/proof/proof.hpp"
#include "core/proof/suite/checkout.hpp"
#include "core/proof/suite/suite_run.hpp"
#include "core/system/lock.hpp"

namespace bottega::proof {

struct SuiteRequest {
  std::string tree;
  std::string line;
  std::string name;              ///< Of its log.
  std::string purpose;           ///< As in "testing the base".
  std::optional<Strings> files;  ///< From the top, for a command that runs only some tests.
  bool wants_results = true;
  bool asks = true;            ///< The runner, for results. If not, its usual output is read.
  double timeout_seconds = 0;  ///< 0 for the usual.

  Extent extent() const { return files ? Extent::kSomeFiles : Extent::kWholeSuite; }
};

class Suite {
 public:
  /// Says that a run needs no second try.
  using IsSettled = std::function<bool(const SuiteRun&)>;

  explicit Suite(const Trial& trial) : trial_(trial) {}

  /// With `files` and a quick_test_cmd, that command on those; otherwise the whole suite.
  SuiteRequest RequestFor(const std::string& tree, const std::string& name,
                          const std::string& purpose, const Strings& files = {});

  const SuiteRun& OnBase();
  SuiteRun RunBase(bool trusts_other_commands);
  /// Before the work is blamed: the machine may have changed since another command ran the base.
  void RefreshBase();
  /// As it last ran there, if it has.
  const SuiteRun& OnWork();
  /// The same, but an earlier failure is not taken as the answer.
  SuiteRun Prove(const SuiteRequest& request);
  /// A kept run, or else a new one: with a second try, unless the first `is_settled`.
  SuiteRun On(const SuiteRequest& request, const IsSettled& is_settled);

  /// Beside the base's run.
  Verdict VerdictOn(const SuiteRun& run, Extent extent = Extent::kWholeSuite);

  /// For a floor that needs a suite which passes on the work: its refusal, if that does not.
  std::optional<Proof> NotTried();

  /// It is not kept.
  SuiteRun Once(const SuiteRequest& request, Sharing sharing = Sharing::kShared);
  SuiteRun PassedOrOnce(const SuiteRequest& request);

  /// What the suite is known to build, on the base and on the work.
  Strings Built();

 private:
  SuiteRequest BaseRequest() const;
  SuiteRun Firmly(const SuiteRequest& request, const IsSettled& is_settled);
  Ending RunIn(TestCheckout& checkout, const SuiteRequest& request, SuiteRun& run) const;
  std::string KeyOf(const SuiteRequest& request) const;
  ShellCommand CommandFor(const SuiteRequest& request) const;
  fs::path NewLog(const std::string& name) const;
  bool IsOwn(const SuiteRun& run) const { return run.made_by == trial_.testing.id(); }

  const Trial& trial_;
  std::optional<SuiteRun> base_;
  std::optional<SuiteRun> work_;
  std::optional<std::string> request_;
};

}  // namespace bottega::proof
