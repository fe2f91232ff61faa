// The shipped routes of a scenario, from red to merged.
#include "core/engine/frontier.hpp"
#include "support/route_test.hpp"

namespace bottega {
namespace {

class ScenarioTest : public RouteTest {
 protected:
  ScenarioTest() {
    route_ = ShippedRoute("scenario");
    route_.Append(ShippedRoute("landing"), "land");
    for (const char* floor : {"quick-tests", "checks", "contents", "kept-tests", "new-tests",
                              "reach", "mutants", "loosened"})
      route_.RemoveFloor(floor);
    Record(engine::Resumed{
        .step = "red",
        .limits = {{"red_fidelity", 3}, {"green_review", 3}, {"fix_iterations", 4}}});
  }

  void Red(const std::string& fidelity) {
    Finish("red");
    Pass("red");
    Finish("review-fidelity", fidelity);
  }

  void ReachReview() {
    Red("ready");
    Pass("owed");
    Finish("green");
    Pass("reds-tests");
    Pass("tests");
    Pass("reds-pass");
    Pass("has-code");
  }

  void Prove() {
    Pass("conflicts");
    Pass("tests");
  }

  void Propose() {
    Prove();
    Pass("findings");
    Finish("commit");
    Finish("propose");
  }

  void ReachPullRequest() {
    ReachReview();
    Finish("review-intent", "ready");
    Finish("review-architecture", "ready");
    Pass("findings");
    Propose();
  }

  void ReachMerge() {
    ReachPullRequest();
    Pass("pull");
    Pass("batch");
    ASSERT_EQ(Next(), "act merge");
  }
};

TEST_F(ScenarioTest, AMergeCountsOnlyOnceItIsSeenOnTheTarget) {
  ReachMerge();
  Finish("merge");
  Answer("landed", engine::Answer::kEscalate, "not-landed");
  EXPECT_EQ(Next(), "parked not-landed");
}

TEST_F(ScenarioTest, TheFloorAndTheFidelityReviewShareRedsAttempts) {
  Finish("red");
  Refuse("red");
  Red("needs-work");
  Red("needs-work");
  EXPECT_EQ(Next(), "parked attempts-exhausted");
  EXPECT_EQ(position().Try("green_review"), 1);
}

TEST_F(ScenarioTest, TwoReviewersRunSideBySideAndBothMustAgree) {
  ReachReview();
  EXPECT_EQ(Next(), "dispatch review-architecture review-intent");
  Finish("review-architecture", "ready");
  EXPECT_EQ(Next(), "dispatch review-intent");
  Finish("review-intent", "needs-work");
  EXPECT_EQ(Next(), "dispatch green");
}

TEST_F(ScenarioTest, OneReviewersFailureKeepsTheOthersVerdict) {
  ReachReview();
  Finish("review-architecture", "ready");
  Fail("review-intent", "interrupted");
  EXPECT_EQ(Next(), "parked interrupted");
  Record(engine::Resumed{});
  EXPECT_EQ(Next(), "dispatch review-intent");
}

TEST_F(ScenarioTest, APendingFloorWaitsAndSpendsNothing) {
  ReachPullRequest();
  Answer("pull", engine::Answer::kPending);
  EXPECT_EQ(Next(), "wait pull");
  facts_.has_waited = true;
  EXPECT_EQ(Next(), "check pull");
  EXPECT_TRUE(position().spent.empty());
}

TEST_F(ScenarioTest, EachOfThreeFixesIsProvedAndPushedBeforeTheNextLook) {
  ReachPullRequest();
  for (int fix = 0; fix < 3; ++fix) {
    Refuse("pull");
    Finish("apply-pr-feedback");
    Pass("fixed");
    Propose();
  }
  Refuse("pull");
  EXPECT_EQ(Next(), "parked fixes-exhausted");
}

TEST_F(ScenarioTest, OnlyTheTreeThatWasProvedIsMerged) {
  ReachMerge();
  facts_.subject = "edited since";
  EXPECT_EQ(Next(), "check pull");
}

TEST_F(ScenarioTest, ATargetThatAlwaysMovesGetsFiveTries) {
  ReachMerge();
  for (int move = 1; move < 5; ++move) {
    Finish("merge", "behind");
    Pass("batch");
  }
  Finish("merge", "behind");
  EXPECT_EQ(Next(), "parked target-keeps-moving");
}

TEST_F(ScenarioTest, AnActionThatWasCutShortIsAskedForAgain) {
  ReachMerge();
  Record(engine::WorkStarted{.worker = "merge"});
  EXPECT_EQ(Next(), "act merge");
}

using Ids = std::vector<std::string>;

TEST(Frontier, TheOldestThatAreDueFillWhatTheRunningLeave) {
  EXPECT_EQ(engine::Frontier({{.id = "waits", .not_before = 11},
                              {.id = "old", .not_before = 10},
                              {.id = "young"},
                              {.id = "runs", .is_running = true}},
                             2, 10),
            Ids{"old"});
}

TEST(Frontier, ALaneTakesOneNodeAndStaysWithItsHolderWhileThatWaits) {
  EXPECT_EQ(engine::Frontier({{.id = "queued", .lane = "a"},
                              {.id = "holder", .not_before = 11, .lane = "a", .holds_lane = true},
                              {.id = "first", .lane = "b"},
                              {.id = "second", .lane = "b"}},
                             4, 10),
            Ids{"first"});
}

}  // namespace
}  // namespace bottega
