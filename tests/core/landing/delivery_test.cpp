#include "core/landing/delivery.hpp"

#include "support/fake_node.hpp"

namespace bottega {
namespace {

/// A node that writes a file, is reviewed, and is pushed onto shop. It has no suite.
class DeliveryTest : public RunTest {
 protected:
  DeliveryTest() {
    node_.AddAction("write", [this] { return Write("cart"); });
    node_.AddAction("mend", [this] { return Write("mended"); });
    node_.AddAction("review", [this] {
      reviewed_.push_back(node_.Subject());
      return ActionResult{};
    });
    engine::Route route{
        {{.name = "write", .action = "write"}, {.name = "review", .action = "review"}}};
    engine::Route tail = LoadRoute(paths_, "direct");
    tail.RemoveFloor(proof::kTests);
    tail.steps.back().roles.clear();
    tail.steps.back().action = "mend";
    landing::Append(route, tail,
                    {.stage = "land", .floors = {proof::kChange}, .reviews = {"review"}});
    node_.Follow(route);
    node_.Store(engine::Resumed{.limits = FreshLimits(route, {}, 3)});
  }

  ActionResult Write(const std::string& name) {
    WriteFile(node_.workspace().path() / name, name + "\n");
    node_.workspace().Refresh();
    return {};
  }

  std::string Landed() const { return Shell("git -C ../origin ls-tree --name-only shop | xargs"); }

  FakeProcess process_{session_, scratch_.path()};
  Node& node_ = process_.node();
  Forge forge_ = Forge::Choose(context_, repository_, {});
  Strings trunks_{"main"};
  MergeRules rules_;
  std::unique_ptr<Delivery> delivery_ = Delivery::ByPush(
      node_, {.shipment = [this] { return Shipment{forge_, "fake", trunks_, rules_}; },
              .text = [] { return ShipmentText{"Add a cart", "#1"}; }});
  Strings reviewed_;
};

TEST_F(DeliveryTest, ReviewedWorkLandsAsOneCommitAndItsBranchGoes) {
  node_.RunAlone();
  EXPECT_EQ(Shell("git -C ../origin log --format=%s main..shop"), "Add a cart");
  EXPECT_EQ(reviewed_, Strings{Shell("git -C ../origin rev-parse shop^{tree}")});
  EXPECT_FALSE(repository_.HasBranch("fake"));
}

TEST_F(DeliveryTest, ATargetThatHasMovedIsMergedInAndKept) {
  Shell("touch news; git add news; git commit -qm News; git push -q origin main:shop");
  node_.RunAlone();
  EXPECT_EQ(Landed(), "cart news");
  EXPECT_EQ(reviewed_.size(), 1);
}

TEST_F(DeliveryTest, AFixForAHookIsReviewedBeforeItLands) {
  Shell("echo 'test -e mended' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit");
  node_.RunAlone();
  EXPECT_EQ(Landed(), "cart mended");
  EXPECT_EQ(reviewed_.back(), Shell("git -C ../origin rev-parse shop^{tree}"));
}

TEST_F(DeliveryTest, AFailureOfGitItselfSpendsNoFix) {
  Shell("git config commit.gpgSign true; git config gpg.program false");
  EXPECT_THROW(node_.RunAlone(), Error);
  EXPECT_EQ(node_.position().Try(landing::kFixes), 1);
}

TEST_F(DeliveryTest, NothingIsPushedOntoATrunk) {
  trunks_.emplace_back("shop");
  EXPECT_THROW(node_.RunAlone(), Error);
  EXPECT_EQ(Landed(), "");
}

}  // namespace
}  // namespace bottega
