#include "core/dispatch/assess.hpp"

#include <gtest/gtest.h>

namespace bottega {
namespace {

class AssessTest : public testing::Test {
 protected:
  /// "reason: detail", or "ok".
  std::string Verdict(const std::string& stderr_tail = "") const {
    const auto stopped = AssessRun(profile_, ending_, result_, stderr_tail);
    return stopped ? stopped->reason + ": " + stopped->detail : "ok";
  }

  Identity IdentityWith(const Strings& models) {
    result_.models = models;
    return IdentityOf(profile_, result_);
  }

  Profile profile_{.harness = "agent", .model = "large", .timeout = 60, .idle_timeout = 5};
  Ending ending_;
  sdk::Result result_{.final_message = "Done.", .models = {"large"}};
};

TEST_F(AssessTest, TheFirstRuleThatMatchesWins) {
  EXPECT_EQ(Verdict(), "ok");
  result_.models = {"small"};
  EXPECT_EQ(Verdict(), "identity-mismatch: asked for large, but small answered");
  result_.final_message = " \n";
  EXPECT_EQ(Verdict(), "dispatch-failed: it gave no final message");
  ending_.exit_code = 2;
  EXPECT_EQ(Verdict("noise\nbad flag\n"), "dispatch-failed: agent exited with 2: bad flag");
  result_.failure = {.kind = sdk::FailureKind::kRateLimit, .message = "slow down"};
  EXPECT_EQ(Verdict(), "rate-limited: slow down");
  ending_.cause = EndCause::kTimedOut;
  EXPECT_EQ(Verdict(), "timeout: it ran for longer than 60 s");
}

TEST_F(AssessTest, AGoodResultDoesNotSaveARunThatWasEnded) {
  ending_ = {.cause = EndCause::kIdle};
  EXPECT_EQ(Verdict(), "timeout: it printed nothing for 5 s");
  ending_ = {.cause = EndCause::kInterrupted};
  EXPECT_EQ(Verdict(), "interrupted: it was ended before it finished");
  ending_ = {.cause = EndCause::kNotStarted, .detail = "no such program"};
  EXPECT_EQ(Verdict(), "dispatch-failed: no such program");
}

TEST_F(AssessTest, TheResultOfAHarnessThatLingeredStands) {
  ending_ = {.cause = EndCause::kLingered, .exit_code = 143};
  EXPECT_EQ(Verdict(), "ok");
}

TEST_F(AssessTest, EveryModelThatAnsweredMustBeTheOneAskedFor) {
  EXPECT_EQ(IdentityWith({"large"}), Identity::kVerified);
  EXPECT_EQ(IdentityWith({"large", "small"}), Identity::kMismatch);
  EXPECT_EQ(IdentityWith({"large-2"}), Identity::kMismatch);
}

TEST_F(AssessTest, AliasesAndNamesThatTheHarnessResolvedMatch) {
  profile_.aliases = {"big"};
  result_.resolved_models = {"large-2"};
  EXPECT_EQ(IdentityWith({"big", "large-2"}), Identity::kVerified);
}

TEST_F(AssessTest, AHarnessThatNamesNoModelIsUnverifiedButGoesOn) {
  EXPECT_EQ(IdentityWith({}), Identity::kUnverified);
  EXPECT_EQ(Verdict(), "ok");
}

}  // namespace
}  // namespace bottega
