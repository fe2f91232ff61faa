#include "core/node/policy.hpp"

#include <gtest/gtest.h>

#include "core/dispatch/assess.hpp"

namespace bottega {
namespace {

Receipt Limited(std::optional<EpochSeconds> resets_at) {
  return {.failure = engine::Stop{.reason = stop::kRateLimited, .resets_at = resets_at}};
}

Receipt Overloaded() {
  Receipt receipt{.failure = engine::Stop{stop::kDispatchFailed}};
  receipt.failure_kind = sdk::FailureKind::kOverloaded;
  return receipt;
}

EpochSeconds PauseAfter(const Receipt& receipt, EpochSeconds last_pause) {
  return RepeatAfter(receipt, {}, {.now = 100, .last_pause = last_pause})
      .value()
      .profile_pauses_until;
}

TEST(RepeatAfter, ALimitPausesItsProfileUntilItResets) {
  EXPECT_EQ(PauseAfter(Limited(400), 0), 400);
  EXPECT_EQ(PauseAfter(Limited(400), 400), 400);
  EXPECT_EQ(PauseAfter(Limited(std::nullopt), 0), 700);
}

TEST(RepeatAfter, AResetThatHasPassedIsTriedOnce) {
  EXPECT_EQ(PauseAfter(Limited(90), 0), 100);
  EXPECT_EQ(PauseAfter(Limited(90), 100), 700);
}

TEST(RepeatAfter, OverloadBacksOffThreeTimes) {
  EXPECT_EQ(RepeatAfter(Overloaded(), {}, {.mishaps = 0}).value().node_backs_off_until, 5);
  EXPECT_EQ(RepeatAfter(Overloaded(), {}, {.mishaps = 2}).value().node_backs_off_until, 60);
  EXPECT_FALSE(RepeatAfter(Overloaded(), {}, {.mishaps = 3}));
}

TEST(RepeatAfter, APolicyMayRepeatNothing) {
  const Policy strict{.waits_out_limits = false, .retries = false};
  EXPECT_FALSE(RepeatAfter(Limited(400), strict, {}));
  EXPECT_FALSE(RepeatAfter(Overloaded(), strict, {}));
}

}  // namespace
}  // namespace bottega
