// The engine knows no process. These routes, which do not ship, hold it to that: they move the
// nodes of a tree of issues.
#include "support/route_test.hpp"

namespace bottega {
namespace {

class LeafTest : public RouteTest {
 protected:
  LeafTest() {
    route_ = ReadRoute("tests/core/engine/routes/leaf.json");
    Record(engine::Resumed{.limits = {{"generate-spec", 2}, {"implement", 2}, {"review", 2}}});
  }

  void Specify() {
    Finish("generate-spec");
    Pass("file_exists");
  }

  void Implement(const std::string& review) {
    Finish("implement");
    Pass("tests");
    Finish("review", review);
  }
};

TEST_F(LeafTest, AnOptionalSignalMayBeLeftOut) {
  Specify();
  EXPECT_EQ(Next(), "dispatch implement");
}

TEST_F(LeafTest, CompoundLeadsToAStepOfAnotherRoute) {
  Finish("generate-spec", "compound");
  const engine::Effect effect = engine::Next(route_, position(), facts_);
  ASSERT_EQ(Describe(effect), "enter to-issues");
  Record(std::get<engine::Entered>(effect));
  route_ = ReadRoute("tests/core/engine/routes/root.json");
  EXPECT_EQ(Next(), "dispatch to-issues");
}

TEST_F(LeafTest, AStepThatTheRouteLacksParksTheNode) {
  Finish("generate-spec", "compound");
  EXPECT_EQ(Next(), "parked unknown-step");
}

TEST_F(LeafTest, EachStepHasItsOwnAttempts) {
  Specify();
  Finish("implement");
  Refuse("tests");
  Implement("needs-work");
  Implement("needs-work");
  EXPECT_EQ(Next(), "parked max-attempts");
  EXPECT_EQ(position().step, "review");
}

TEST_F(LeafTest, LandingIsWaitedForWithoutDeliveringAgain) {
  Specify();
  Implement("ready");
  Finish("deliver");
  Answer("landed_on_target", engine::Answer::kPending);
  EXPECT_EQ(Next(), "wait landed_on_target");
  facts_.has_waited = true;
  Pass("landed_on_target");
  EXPECT_EQ(Next(), "done");
}

class RootTest : public RouteTest {
 protected:
  RootTest() { route_ = ReadRoute("tests/core/engine/routes/root.json"); }

  void Design() {
    Finish("refine-design");
    Pass("file_exists");
  }
};

TEST_F(RootTest, TheRootPassesItsGateAndWaitsForItsChildren) {
  Design();
  OpenGate();
  Finish("to-issues");
  Finish("file-children");
  Answer("children_terminal", engine::Answer::kPending);
  EXPECT_EQ(Next(), "wait children_terminal");
}

TEST_F(RootTest, AnOpenedGateLapsesWhenTheDocumentChanges) {
  Design();
  OpenGate();
  facts_.subject = "edited";
  Pass("file_exists");
  EXPECT_EQ(Next(), "ask");
}

TEST_F(RootTest, AnOpenedGateDoesNotLiftTheFloors) {
  Finish("refine-design");
  Record(engine::GateOpened{facts_.subject});
  Refuse("file_exists");
  EXPECT_EQ(Next(), "parked needs-work");
}

TEST_F(RootTest, ARejectedStepIsDoneAgain) {
  Design();
  ASSERT_EQ(Next(), "ask");
  Record(engine::Resumed{.step = "refine-design"});
  EXPECT_EQ(Next(), "dispatch refine-design");
}

}  // namespace
}  // namespace bottega
