#include "core/node/next_move.hpp"

#include <set>

#include <gtest/gtest.h>

namespace bottega {
namespace {

std::string HintAfter(const std::string& reason, Situation situation = {}) {
  situation.stop = engine::Stop{reason};
  return CommandOf(NextMove(situation), "cart");
}

TEST(Stops, EachReasonHasOneRow) {
  std::set<std::string_view> reasons;
  for (const stop::StopKind& kind : stop::Kinds())
    EXPECT_TRUE(reasons.insert(kind.reason).second) << kind.reason;
}

TEST(Stops, AReasonFromALaterReleaseWaitsForAPerson) {
  EXPECT_EQ(stop::KindOf({"newly-coined"}).reason, stop::kCannotGoOn);
  EXPECT_TRUE(NextMove({.stop = engine::Stop{"newly-coined"}}).needs_person);
}

TEST(NextMove, ApprovalAndThePullRequestNeedAPersonUnlessTheyWereOrdered) {
  for (const Need need : {Need::kApproval, Need::kPull}) {
    EXPECT_TRUE(NextMove({.need = need}).needs_person);
    EXPECT_FALSE(NextMove({.need = need, .is_ordered = true}).needs_person);
  }
}

TEST(NextMove, FinishedWorkHasNoneWhateverItStoppedFor) {
  EXPECT_EQ(HintAfter("blocked", {.need = Need::kNothing}), "bottega show cart");
}

TEST(NextMove, AStopNamesWhatItTakes) {
  EXPECT_EQ(HintAfter("cap-reached"), "bottega resume cart");
  EXPECT_EQ(HintAfter("blocked"), "bottega resume cart --note '...'");
  EXPECT_EQ(HintAfter(stop::kRateLimited), "bottega resume cart --wait");
  EXPECT_EQ(HintAfter(stop::kPlanModified, {.need = Need::kApproval}), "bottega approve cart");
  EXPECT_EQ(HintAfter(stop::kPlanIncomplete, {.need = Need::kPlan}), "bottega plan cart");
}

TEST(NextMove, OnlyOpenFindingsAreOfferedAndEachStaysOneArgument) {
  const std::vector<engine::Finding> findings{{.name = "-a b"},
                                              {.name = "seen", .accepted_by = "reviewer"}};
  EXPECT_EQ(HintAfter(stop::kNeedsAcceptance, {.findings = findings}),
            "bottega resume cart --accept './-a b' --reason '...'");
}

TEST(NextMove, RunIsEnoughForTheStopsThatItLifts) {
  const Situation situation{.run_lifts = stop::Lift::kNextRun};
  EXPECT_EQ(HintAfter(stop::kAccountUnusable, situation), "bottega run cart");
  EXPECT_EQ(HintAfter(stop::kTimeout, situation), "bottega resume cart");
}

TEST(NextMove, AnUnattendedRunNeverLiftsAStopThatTheWorkCaused) {
  for (const stop::StopKind& kind : stop::Kinds()) {
    if (kind.fault != stop::Fault::kWork) continue;
    EXPECT_TRUE(NextMove({.stop = engine::Stop{std::string(kind.reason)}}).needs_person)
        << kind.reason;
  }
}

}  // namespace
}  // namespace bottega
