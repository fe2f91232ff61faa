#include "support/fake_node.hpp"

namespace bottega {
namespace {

/// Each node's turns end as scripted, and then it rests.
struct ScriptedNodes : NodeSet {
  Strings Due() override {
    const std::scoped_lock lock(mutex);
    Strings due;
    for (const auto& [id, ends] : scripts) due.push_back(id);
    return due;
  }

  TurnEnd TakeTurn(const std::string& id, const std::string& lane) override {
    const std::scoped_lock lock(mutex);
    turns.push_back(lane.empty() ? id : id + " in " + lane);
    if (id == "broken") throw Failed("the disk is full");
    std::vector<TurnEnd>& ends = scripts.at(id);
    if (ends.empty()) {
      scripts.erase(id);
      return {};
    }
    TurnEnd end = ends.front();
    ends.erase(ends.begin());
    return end;
  }

  std::mutex mutex;
  std::map<std::string, std::vector<TurnEnd>> scripts;
  Strings turns;
};

class SchedulerTest : public RunTest {
 protected:
  ScriptedNodes nodes_;
};

TEST_F(SchedulerTest, TheOldestGoesFirstAndOneThatWaitsHoldsUpNoOther) {
  nodes_.scripts = {{"a", {{true}, {true, 1600}}}, {"b", {}}};
  Schedule(nodes_, session_);
  EXPECT_EQ(nodes_.turns, (Strings{"a", "a", "b", "a"}));
  EXPECT_EQ(clock_.now, 1600);
}

TEST_F(SchedulerTest, ALaneStaysWithItsHolderWhileThatWaits) {
  nodes_.scripts = {{"a", {{true, 0, "shop"}, {true, 1600, "shop"}}}, {"b", {{true, 0, "shop"}}}};
  Schedule(nodes_, session_);
  EXPECT_EQ(nodes_.turns, (Strings{"a", "a in shop", "b", "a in shop", "b in shop"}));
}

TEST_F(SchedulerTest, ALaneThatAnotherProcessHoldsStarvesNoOtherNode) {
  auto others = NodeLock::Acquire(session_.LaneFile("shop"), reporter_);
  clock_.on_sleep = [&] { others.reset(); };
  nodes_.scripts = {{"a", {{true, 0, "shop"}}}, {"b", {}}};
  Schedule(nodes_, session_);
  EXPECT_EQ(nodes_.turns, (Strings{"a", "b", "a in shop"}));
}

TEST_F(SchedulerTest, NoNodeBeginsWhileTwiceTheJobsWaitForTheLane) {
  auto others = NodeLock::Acquire(session_.LaneFile("shop"), reporter_);
  clock_.on_sleep = [&] { others.reset(); };
  nodes_.scripts = {{"a", {{true, 0, "shop"}}}, {"b", {{true, 0, "shop"}}}, {"c", {}}};
  Schedule(nodes_, session_);
  EXPECT_EQ(nodes_.turns, (Strings{"a", "b", "a in shop", "b in shop", "c"}));
}

TEST_F(SchedulerTest, AfterAnErrorNoTurnBegins) {
  nodes_.scripts = {{"broken", {}}, {"later", {}}};
  EXPECT_THROW(Schedule(nodes_, session_), Error);
  EXPECT_EQ(nodes_.turns, Strings{"broken"});
}

}  // namespace
}  // namespace bottega
