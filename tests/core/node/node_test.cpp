#include <gmock/gmock.h>

#include "core/dispatch/launcher.hpp"
#include "support/fake_node.hpp"

namespace bottega {
namespace {

/// It builds, and then, in its lane, pushes and checks one floor.
class NodeTest : public RunTest {
 protected:
  NodeTest() {
    for (const std::string action : {"build", "push"}) {
      node_.AddAction(action, [this, action] {
        if (action == broken_) throw Failed("the disk is full");
        calls_.push_back(action);
        return ActionResult{};
      });
    }
    node_.AddCondition("lint", [this] {
      if (broken_ == "lint") throw LauncherError({stop::kJobLost, "the job is lost"});
      calls_.emplace_back("lint");
      return engine::Proof{.answer = answer_};
    });
    node_.Follow(route_);
  }

  std::string RefusalOf(const engine::Step& step) {
    try {
      node_.Follow({{step}});
    } catch (const Error& error) {
      return error.what();
    }
    return "accepted";
  }

  FakeProcess process_{session_, scratch_.path()};
  Node& node_ = process_.node();
  engine::Route route_{{{.name = "build", .action = "build"},
                        {.name = "land", .action = "push", .floors = {"lint"}, .lane = true}}};
  engine::Answer answer_ = engine::Answer::kPass;
  std::string broken_;
  Strings calls_;
};

TEST_F(NodeTest, ItPerformsEachEffectInOrderUntilItRests) {
  node_.RunAlone();
  EXPECT_EQ(calls_, (Strings{"build", "push", "lint"}));
  EXPECT_EQ(node_.position().finished, Shell("git rev-parse main^{tree}"));
}

TEST_F(NodeTest, ItAsksForItsLaneBeforeItWorksThere) {
  const TurnEnd end = node_.TakeTurn();
  EXPECT_TRUE(end.goes_on);
  EXPECT_EQ(end.lane, "shop");
  EXPECT_EQ(calls_, Strings{"build"});
}

TEST_F(NodeTest, EachTurnLooksAtAPendingFloorOnce) {
  answer_ = engine::Answer::kPending;
  node_.RunAlone();
  EXPECT_FALSE(node_.TakeTurn("shop").goes_on);
  EXPECT_EQ(calls_, (Strings{"build", "push", "lint", "lint"}));
}

TEST_F(NodeTest, ItRestsAtAGate) {
  route_.steps.front().gate = true;
  node_.Follow(route_);
  EXPECT_TRUE(node_.TakeTurn().is_at_gate);
  EXPECT_EQ(calls_, Strings{"build"});
}

TEST_F(NodeTest, AfterAnErrorItGoesOnWhereItWas) {
  broken_ = "push";
  EXPECT_THROW(node_.RunAlone(), Error);
  broken_.clear();
  node_.RunAlone();
  EXPECT_EQ(calls_, (Strings{"build", "push", "lint"}));
}

TEST_F(NodeTest, ALostJobParksItAndProvesNothing) {
  broken_ = "lint";
  node_.RunAlone();
  ASSERT_TRUE(node_.position().parked);
  EXPECT_EQ(node_.position().parked->stop.reason, stop::kJobLost);
  EXPECT_THAT(node_.progress().checks, testing::IsEmpty());
}

TEST_F(NodeTest, ItHasTheFloorsOfTheTableWithoutAddingThem) {
  node_.Follow({{{.name = "prove", .floors = {proof::kChange}}}});
  node_.RunAlone();
  ASSERT_TRUE(node_.position().parked);
  EXPECT_EQ(node_.position().parked->stop.detail, "nothing differs from the base");
}

TEST_F(NodeTest, ARouteThatNamesSomethingUnknownIsRefused) {
  using testing::HasSubstr;
  EXPECT_THAT(RefusalOf({.floors = {"cheks"}}), HasSubstr("floor \"cheks\""));
  EXPECT_THAT(RefusalOf({.evidence = {"tets"}}), HasSubstr("floor \"tets\""));
  EXPECT_THAT(RefusalOf({.action = "pull"}), HasSubstr("action \"pull\""));
  EXPECT_THAT(RefusalOf({.signals = {"redy"}}), HasSubstr("signal \"redy\""));
  EXPECT_THAT(RefusalOf({.stands_on = "gone"}), HasSubstr("step \"gone\""));
  EXPECT_THAT(RefusalOf({.edges = {{"ready", "gone"}}}), HasSubstr("step \"gone\""));
  EXPECT_THAT(RefusalOf({.edges = {{"blocked"}}}), HasSubstr("outcome \"blocked\""));
  EXPECT_EQ(RefusalOf({.signals = {"blocked"}, .edges = {{"blocked"}}}), "accepted");
}

}  // namespace
}  // namespace bottega
