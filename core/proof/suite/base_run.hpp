// The suite on the base: what the work's results are compared with.
#pragma once

#include "core/proof/proof.hpp"
#include "core/proof/suite/request.hpp"
#include "core/proof/suite/suite_run.hpp"

namespace bottega::proof {

class BaseRun {
 public:
  explicit BaseRun(const FloorInput& input) : input_(input) {}

  /// A cached run if one is valid for the base, or else a new one.
  const SuiteRun& Get();
  /// Null until Get, unless a cached run is valid.
  const SuiteRun* Kept();
  /// Runs the suite on the base again, unless this command has already run it.
  const SuiteRun& GetOwn();

  /// Makes the base fit to be compared with `work`. A failure excuses the work only if the base
  /// still fails afterwards, and a pass blames the work only while it is recent.
  void RenewAfter(const SuiteRun& work, bool work_is_blamed);
  /// A new clean run, which is not cached.
  SuiteRun Again(const std::optional<results::Report>& expected = {});
  /// Runs the base's suite with its failures marked as expected, and adds the tests that it then
  /// reaches. Returns whether the command exits with 0.
  bool PassesWithFailuresExpected();
  void Replace(SuiteRun run);

  /// A request to test `tree` in the way that works on the base; by default, the usual way.
  SuiteRequest RequestFor(const std::string& tree, const std::string& name,
                          const std::string& purpose) const;

 private:
  SuiteRequest UsualRequest() const;
  bool MayStand(const SuiteRun& kept) const;
  SuiteRun RunAnew() const;
  SuiteRun WithoutAsking(SuiteRun first) const;
  SuiteRun ByOtherGuess(SuiteRun first) const;

  const FloorInput& input_;
  std::optional<SuiteRun> run_;
};

}  // namespace bottega::proof
