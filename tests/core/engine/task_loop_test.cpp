// The rules of the task loop, on the route that ships.
#include "core/task/loop.hpp"
#include "support/route_test.hpp"

namespace bottega::task {
namespace {

class TaskLoopTest : public RouteTest {
 protected:
  struct Terms {
    int rounds = 3;
    bool judge = false;
    Settings settings;
  };

  /// The floors that make findings have a test of their own.
  TaskLoopTest() {
    route_ = ShippedRoute("task");
    for (const char* floor : {"checks", "contents", "kept-tests", "new-tests", "reach", "mutants",
                              "loosened", "findings"})
      route_.RemoveFloor(floor);
  }

  engine::Route route() const override { return FitRoute(route_, state_); }
  const engine::Position& position() const override { return state_.position; }
  void Record(const engine::Transition& transition) override {
    std::visit([&](const auto& event) { state_.Apply(event); }, transition);
  }

  void Start(const Terms& terms) {
    Approved approved{.rounds = terms.rounds, .settings = terms.settings};
    if (terms.judge) approved.roles[role::kJudge] = "thinker";
    state_.Apply(approved);
    Record(ResumptionOf(state_, terms.rounds, false));
  }

  void ResumeWith(int rounds, bool has_note = false) {
    Next();  // Lets the task come to rest.
    Record(ResumptionOf(state_, rounds, has_note));
  }

  void Round(const std::string& signal) {
    Finish("implementer");
    Finish("reviewer", signal);
    if (signal == "ready") Pass("change");
  }

  std::string Rounds() const {
    return std::to_string(state_.round()) + " of " + std::to_string(state_.cap());
  }

  State state_;
};

TEST_F(TaskLoopTest, ReadyWithoutAJudgeIsDone) {
  Start({});
  EXPECT_EQ(state_.phase(), Phase::kRunning);
  Round("ready");
  EXPECT_EQ(Next(), "done");
  EXPECT_EQ(state_.phase(), Phase::kDone);
}

TEST_F(TaskLoopTest, ReadyGoesToTheJudgeWhoseReadyIsDone) {
  Start({.judge = true});
  Round("ready");
  Finish("judge", "ready");
  EXPECT_EQ(Next(), "done");
}

TEST_F(TaskLoopTest, NeedsWorkOpensTheNextRound) {
  Start({});
  Round("needs-work");
  EXPECT_EQ(Next(), "dispatch implementer");
  EXPECT_EQ(Rounds(), "2 of 3");
}

TEST_F(TaskLoopTest, LastNeedsWorkStopsAtTheCap) {
  Start({.rounds = 2});
  Round("needs-work");
  Round("needs-work");
  EXPECT_EQ(Next(), "parked cap-reached");
  EXPECT_EQ(Rounds(), "2 of 2");
  EXPECT_EQ(state_.next_role(), "implementer");
}

TEST_F(TaskLoopTest, NoSignalCountsAsNeedsWork) {
  Start({});
  Round("");
  EXPECT_EQ(Next(), "dispatch implementer");
  EXPECT_EQ(state_.runs.back().outcome, "no-signal");
}

TEST_F(TaskLoopTest, BlockedStopsWithTheReviewersReason) {
  Start({});
  Round("blocked");
  ASSERT_EQ(Next(), "parked blocked");
  EXPECT_EQ(state_.stop()->detail, "says the reviewer");
  EXPECT_EQ(state_.phase(), Phase::kStopped);
}

TEST_F(TaskLoopTest, ASilentJudgeStopsTheTask) {
  Start({.judge = true});
  Round("ready");
  Finish("judge");
  EXPECT_EQ(Next(), "parked judge-needs-work");
}

TEST_F(TaskLoopTest, ResumingAtTheCapGivesExactlyThatManyRounds) {
  Start({.rounds = 1});
  Round("needs-work");
  ResumeWith(1);
  EXPECT_EQ(Rounds(), "2 of 2");
  Round("needs-work");
  EXPECT_EQ(Next(), "parked cap-reached");
}

TEST_F(TaskLoopTest, ResumingAfterTheJudgeOpensANewRound) {
  Start({.judge = true});
  Round("ready");
  Finish("judge", "needs-work");
  ResumeWith(4);
  EXPECT_EQ(Next(), "dispatch implementer");
  EXPECT_EQ(Rounds(), "2 of 5");
}

TEST_F(TaskLoopTest, ResumingAfterBlockedRepeatsTheReviewerInTheSameRound) {
  Start({});
  Round("blocked");
  ResumeWith(1);
  EXPECT_EQ(Next(), "dispatch reviewer");
  EXPECT_EQ(Rounds(), "1 of 2");
}

TEST_F(TaskLoopTest, AFailedDispatchStopsAndIsRepeatedOnlyOnResuming) {
  Start({});
  Fail("implementer", "timeout");
  EXPECT_EQ(Next(), "parked timeout");
  ResumeWith(3);
  EXPECT_EQ(Next(), "dispatch implementer");
  EXPECT_EQ(Rounds(), "1 of 4");
}

TEST_F(TaskLoopTest, WorkThatNeverFinishedIsDispatchedAgain) {
  Start({});
  Finish("implementer");
  ASSERT_EQ(Next(), "dispatch reviewer");
  Record(engine::WorkStarted{.worker = "reviewer", .run = 2});
  EXPECT_EQ(Next(), "dispatch reviewer");
}

TEST_F(TaskLoopTest, ApprovingAgainStartsOverAtRoundOne) {
  Start({.rounds = 2});
  Round("needs-work");
  Round("blocked");
  Start({.rounds = 5});
  EXPECT_EQ(Next(), "dispatch implementer");
  EXPECT_EQ(Rounds(), "1 of 5");
}

TEST_F(TaskLoopTest, ANoteReopensADoneTaskWithANewRound) {
  Start({});
  Round("ready");
  ResumeWith(1, true);
  EXPECT_EQ(Next(), "dispatch implementer");
  EXPECT_EQ(Rounds(), "2 of 2");
}

TEST_F(TaskLoopTest, ADoneTaskThatWasEditedByHandIsReviewedAgain) {
  Start({});
  Round("ready");
  ASSERT_EQ(Next(), "done");
  facts_.subject = "edited";
  ResumeWith(1);
  EXPECT_EQ(Next(), "dispatch reviewer");
}

TEST_F(TaskLoopTest, AVerdictLapsesWhenTheTreeChanges) {
  Start({});
  Finish("implementer");
  Finish("reviewer", "ready");
  facts_.subject = "edited";
  EXPECT_EQ(Next(), "dispatch reviewer");
}

TEST_F(TaskLoopTest, TheJudgeNeverSeesATreeThatWasNotReviewed) {
  Start({.judge = true});
  Round("ready");
  ASSERT_EQ(Next(), "dispatch judge");
  facts_.subject = "edited";
  EXPECT_EQ(Next(), "dispatch reviewer");
  EXPECT_EQ(Rounds(), "1 of 3");
}

TEST_F(TaskLoopTest, ReadyOnAnEmptyChangeCountsAsNeedsWork) {
  Start({});
  Finish("implementer");
  Finish("reviewer", "ready");
  Answer("change", engine::Answer::kRefuse, "no-change");
  EXPECT_EQ(Next(), "dispatch implementer");
  EXPECT_EQ(state_.runs.back().outcome, "no-change");
}

TEST_F(TaskLoopTest, ReadyOverFailingTestsCountsAsNeedsWork) {
  Start({.rounds = 1, .settings = {.test_cmd = "make test"}});
  Finish("implementer");
  Answer("tests", engine::Answer::kRefuse, "tests-failed");
  Finish("reviewer", "ready");
  Pass("change");
  EXPECT_EQ(Next(), "parked cap-reached");
  EXPECT_EQ(state_.runs.back().outcome, "tests-failed");
}

TEST_F(TaskLoopTest, TestsThatPassedBeforeTheReviewAreNotRunAgain) {
  Start({.settings = {.test_cmd = "make test"}});
  Finish("implementer");
  Pass("tests");
  Finish("reviewer", "ready");
  Pass("change");
  EXPECT_EQ(Next(), "done");
}

TEST_F(TaskLoopTest, FindingsAreMadeBeforeTheReviewAndJudgedAfterIt) {
  route_ = ShippedRoute("task");
  Start({.settings = {.test_cmd = "make test"}});
  Finish("implementer");
  for (const char* floor :
       {"tests", "contents", "kept-tests", "new-tests", "reach", "mutants", "loosened"})
    Pass(floor);
  Finish("reviewer", "ready");
  Pass("change");
  Pass("checks");
  Answer("findings", engine::Answer::kRefuse, "not-accepted");
  EXPECT_EQ(Next(), "dispatch implementer");
}

TEST_F(TaskLoopTest, AProofLapsesWhenTheTreeChanges) {
  Start({.settings = {.test_cmd = "make test"}});
  Finish("implementer");
  Pass("tests");
  facts_.subject = "edited";
  EXPECT_EQ(Next(), "check tests");
}

TEST_F(TaskLoopTest, WithQuickTestsTheSuiteWaitsForReady) {
  Start({.settings = {.test_cmd = "make test", .quick_test_cmd = "make quick"}});
  Finish("implementer");
  Pass("quick-tests");
  Finish("reviewer", "ready");
  Pass("change");
  EXPECT_EQ(Next(), "check tests");
}

TEST_F(TaskLoopTest, ResumingAfterAnEscalatedFloorRepeatsOnlyTheFloor) {
  Start({.settings = {.test_cmd = "missing"}});
  Finish("implementer");
  Answer("tests", engine::Answer::kEscalate);
  EXPECT_EQ(Next(), "parked floor-escalated");
  ResumeWith(1);
  EXPECT_EQ(Next(), "check tests");
}

TEST_F(TaskLoopTest, AWaiverLiftsTheTestFloors) {
  Start({.settings = {.test_cmd = "make test", .quick_test_cmd = "make quick"}});
  state_.Apply(TestsWaived{"the suite needs a database"});
  Round("ready");
  EXPECT_EQ(Next(), "done");
}

TEST_F(TaskLoopTest, ConflictsFromTheBaseGoToTheImplementerAndAreAFloor) {
  Start({});
  Round("ready");
  ASSERT_EQ(Next(), "done");
  state_.Apply(Synced{.conflicts = {"export.sh"}});
  ResumeWith(1);
  Round("ready");
  EXPECT_EQ(Next(), "check conflicts");
}

TEST_F(TaskLoopTest, TheBudgetStopsTheNextDispatchOnceItIsReached) {
  Start({});
  facts_ = {.subject = "first", .spent_usd = 1.99, .budget_usd = 2};
  Finish("implementer");
  facts_.spent_usd = 2;
  EXPECT_EQ(Next(), "parked budget-reached");
  facts_.budget_usd = 3;
  ResumeWith(1);
  EXPECT_EQ(Next(), "dispatch reviewer");
}

TEST_F(TaskLoopTest, ASpentBudgetDoesNotHoldBackFinishedWork) {
  Start({});
  Finish("implementer");
  Finish("reviewer", "ready");
  facts_ = {.subject = "first", .spent_usd = 5, .budget_usd = 2};
  Pass("change");
  EXPECT_EQ(Next(), "done");
}

}  // namespace
}  // namespace bottega::task
