#include "core/campaign/routes.hpp"

#include "support/route_test.hpp"

namespace bottega::campaign {
namespace {

class CompiledRouteTest : public RouteTest {
 protected:
  void Follow(Shape shape) {
    Manifest manifest = LoadManifest(BOTTEGA_SOURCE_DIR "/profiles/pipeline.json");
    manifest.max_attempts = 2;
    route_ = Compile(manifest, std::move(shape));
    route_.RemoveFloor("checks");
  }

  void Write(const std::string& step, const std::string& signal = "") {
    Finish(step, signal);
    Pass("file_exists");
  }

  void Build() {
    Finish("implement");
    Finish("commit");
    Pass("change");
  }

  void BuildAndReview(const std::string& verdict) {
    Build();
    for (const char* floor :
         {"tests", "contents", "kept-tests", "new-tests", "reach", "mutants", "loosened"})
      Pass(floor);
    Finish("review", verdict);
  }
};

class LeafRouteTest : public CompiledRouteTest {
 protected:
  LeafRouteTest() { Follow({.tail = ShippedRoute("landing")}); }
};

TEST_F(LeafRouteTest, CompoundLeadsToAStepOfAnotherRoute) {
  Write("generate-spec", "compound");
  const engine::Effect effect = engine::Next(route_, position(), facts_);
  ASSERT_EQ(Describe(effect), "enter to-issues");
  Record(std::get<engine::Entered>(effect));
  Follow({.route = RouteKind::kCompound});
  EXPECT_EQ(Next(), "dispatch to-issues");
}

TEST_F(LeafRouteTest, AStepThatTheRouteLacksParksTheNode) {
  Write("generate-spec", "compound");
  EXPECT_EQ(Next(), "parked unknown-step");
}

TEST_F(LeafRouteTest, EachStepHasItsOwnAttempts) {
  Write("generate-spec");
  Build();
  Refuse("tests");
  BuildAndReview("needs-work");
  BuildAndReview("needs-work");
  EXPECT_EQ(Next(), "parked attempts-exhausted");
  EXPECT_EQ(position().step, "review");
}

TEST_F(LeafRouteTest, WorkThatChangesDuringDeliveryIsReviewedAgain) {
  Write("generate-spec");
  BuildAndReview("ready");
  Pass("review_verdicts");
  Pass("findings");
  ASSERT_EQ(Next(), "check conflicts");
  facts_.subject = "edited";
  for (const char* floor : {"conflicts", "change", "tests", "contents", "kept-tests", "new-tests",
                            "reach", "mutants", "loosened"})
    Pass(floor);
  EXPECT_EQ(Next(), "dispatch review");
}

class RootRouteTest : public CompiledRouteTest {
 protected:
  RootRouteTest() {
    Follow({.route = RouteKind::kRoot});
    Record(engine::Resumed{.step = "refine-design"});
  }
};

TEST_F(RootRouteTest, ItPassesItsGateAndWaitsForItsChildren) {
  Write("refine-design");
  OpenGate();
  Finish("to-issues");
  Finish("fan-out");
  Pass("fan_out_recorded");
  Answer("children_terminal", engine::Answer::kPending);
  EXPECT_EQ(Next(), "wait children_terminal");
}

TEST_F(RootRouteTest, AnOpenedGateLapsesWhenItsSubjectChanges) {
  Write("refine-design");
  OpenGate();
  facts_.subject = "edited";
  Pass("file_exists");
  EXPECT_EQ(Next(), "ask");
}

TEST_F(RootRouteTest, AnOpenedGateDoesNotLiftTheFloors) {
  Finish("refine-design");
  Record(engine::GateOpened{facts_.subject});
  Refuse("file_exists");
  EXPECT_EQ(Next(), "dispatch refine-design");
}

}  // namespace
}  // namespace bottega::campaign
