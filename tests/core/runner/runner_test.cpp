#include "core/runner/runner.hpp"

#include "core/system/error.hpp"
#include "core/system/text.hpp"
#include "support/route_test.hpp"

namespace bottega {
namespace {

/// Builds, pushes, and then checks one floor.
struct FakeNode : Node {
  const engine::Route& route() const override { return steps; }
  const engine::Position& position() const override { return place; }
  engine::Facts Observe() override { return {.subject = "tree"}; }
  void Record(const engine::Transition& transition) override { place.Apply(transition); }

  void Work(const Strings& workers) override {
    for (const std::string& worker : workers) {
      if (worker == broken_worker) throw Failed("the disk is full");
      calls.push_back(worker);
      Record(engine::WorkFinished{.worker = worker, .subject = "tree"});
    }
  }

  engine::FloorChecked Check(const std::string& floor) override {
    calls.push_back(floor);
    return {.floor = floor, .subject = "tree", .answer = answer};
  }

  engine::Route steps{{{.name = "build", .roles = {"builder"}},
                       {.name = "land", .action = "push", .floors = {"checks"}}}};
  engine::Position place;
  engine::Answer answer = engine::Answer::kPass;
  std::string broken_worker;
  Strings calls;
};

TEST(DriveTest, PerformsEachEffectInOrderUntilTheNodeRests) {
  FakeNode node;
  EXPECT_EQ(Describe(Drive(node)), "rest");
  EXPECT_EQ(node.calls, (Strings{"builder", "push", "checks"}));
  EXPECT_EQ(node.place.finished, "tree");
}

TEST(DriveTest, EachCallLooksAtAPendingFloorOnce) {
  FakeNode node;
  node.answer = engine::Answer::kPending;
  EXPECT_EQ(Describe(Drive(node)), "wait checks");
  EXPECT_EQ(Describe(Drive(node)), "wait checks");
  EXPECT_EQ(node.calls, (Strings{"builder", "push", "checks", "checks"}));
}

TEST(DriveTest, StopsAtAGate) {
  FakeNode node;
  node.steps.steps.front().gate = true;
  EXPECT_EQ(Describe(Drive(node)), "ask");
  EXPECT_EQ(node.calls, Strings{"builder"});
}

TEST(DriveTest, AfterAnErrorItGoesOnWhereItWas) {
  FakeNode node;
  node.broken_worker = "push";
  EXPECT_THROW(Drive(node), Error);
  node.broken_worker.clear();
  Drive(node);
  EXPECT_EQ(node.calls, (Strings{"builder", "push", "checks"}));
}

}  // namespace
}  // namespace bottega
