#include "core/campaign/manifest.hpp"

#include <gmock/gmock.h>

namespace bottega::campaign {
namespace {

using testing::HasSubstr;

class ManifestTest : public testing::Test {
 protected:
  std::string Fault() const { return FaultIn(manifest_).value_or("(none)"); }

  Manifest manifest_ = LoadManifest(BOTTEGA_SOURCE_DIR "/profiles/pipeline.json");
};

TEST_F(ManifestTest, AnUnknownPredicateIsRefusedWithTheNearest) {
  manifest_.steps["implement"].verify = {"test_pass"};
  EXPECT_THAT(Fault(), HasSubstr(R"(did you mean "tests_pass")"));
}

TEST_F(ManifestTest, AnUnknownStepIsRefused) {
  manifest_.routes.leaf.insert(manifest_.routes.leaf.begin(), "dream");
  EXPECT_THAT(Fault(), HasSubstr(R"(leaf route, the step "dream" is not among)"));
}

TEST_F(ManifestTest, AStepNeedsAFloorOrAGate) {
  manifest_.steps["review"].verify.clear();
  EXPECT_THAT(Fault(), HasSubstr("neither a floor"));
  manifest_.steps["review"].gate = Gate::kHuman;
  EXPECT_EQ(Fault(), "(none)");
}

TEST_F(ManifestTest, AGateCannotStandInForTheProofOfLanding) {
  manifest_.steps["deliver"].verify.clear();
  manifest_.steps["deliver"].gate = Gate::kHuman;
  EXPECT_THAT(Fault(), HasSubstr("needs landed_on_target"));
}

TEST_F(ManifestTest, CodeMustBeDelivered) {
  manifest_.routes.leaf.pop_back();
  EXPECT_THAT(Fault(), HasSubstr(R"("action": "deliver")"));
}

TEST_F(ManifestTest, AContainerMustWaitForItsChildren) {
  std::erase(manifest_.routes.compound, "delegate");
  EXPECT_THAT(Fault(), HasSubstr("children_terminal"));
}

TEST_F(ManifestTest, APathStaysInTheRepository) {
  manifest_.steps["implement"].verify = {"file_exists: docs/../../notes"};
  EXPECT_THAT(Fault(), HasSubstr("outside the repository"));
}

TEST_F(ManifestTest, NoCodeIsMadeAfterItsReview) {
  manifest_.steps["polish"] = manifest_.steps["implement"];
  manifest_.routes.leaf = {"generate-spec", "implement", "review", "polish", "deliver"};
  EXPECT_THAT(Fault(), HasSubstr("makes code after a review"));
}

TEST_F(ManifestTest, ANodeThatIsBeingSplitStandsOnNoStepOfALeaf) {
  manifest_.steps["sketch"] = manifest_.steps["check"] = manifest_.steps["generate-design"];
  manifest_.routes.leaf = {"generate-spec", "check", "implement", "deliver"};
  manifest_.routes.compound = {"generate-spec", "sketch", "check", "to-issues", "delegate"};
  EXPECT_THAT(Fault(), HasSubstr("steps that a leaf lacks"));
}

TEST_F(ManifestTest, ARefusalGoesBackAndNeverForward) {
  manifest_.steps["implement"].on_refusal = "review";
  EXPECT_THAT(Fault(), HasSubstr("needs an earlier step"));
}

}  // namespace
}  // namespace bottega::campaign
