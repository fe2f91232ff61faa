#include "core/landing/batch.hpp"

#include <bit>
#include <deque>
#include <random>

#include <gtest/gtest.h>

#include "core/system/error.hpp"
#include "core/system/text.hpp"

namespace bottega {
namespace {

/// Its work is one letter, and a tree is the letters that it holds.
struct LetterWork : QueuedWork {
  LetterWork(char own, std::string& target) : letter(own), merged_into(target) {}

  std::optional<StackedCommit> Join(const StackedCommit& below, bool /*is_direct*/) override {
    if (ejection || Has(below.tree, conflicts_with)) return std::nullopt;
    return StackedCommit{.tree = below.tree + letter};
  }
  bool IsStillReady(const StackedCommit& /*own*/) override { return is_ready; }
  void Deliver(const StackedCommit& /*own*/) override {
    if (is_refused) throw Failed("the forge refuses");
    merged_into += letter;
  }
  void Arrive(engine::Proof /*proof*/, const std::string& /*tip*/) override { has_arrived = true; }
  void Eject(Ejection why) override { ejection = why; }

  char letter;
  std::string& merged_into;
  char conflicts_with = '-';
  bool is_ready = true;
  bool is_refused = false;
  bool has_arrived = false;
  std::optional<Ejection> ejection;
};

/// Riders in a lane, and a suite that fails on any tree which holds both letters of a bad pair.
struct LetterQueue {
  explicit LetterQueue(std::size_t count) {
    for (char letter = 'a'; queued_work.size() < count; ++letter) {
      queued_work.emplace_back(letter, target);
      places.push_back(std::make_unique<Lane::Place>(lane, queued_work.back()));
    }
  }

  bool Passes(const std::string& tree) const {
    return std::ranges::none_of(bad_pairs, [&](const std::string& pair) {
      return Has(tree, pair[0]) && Has(tree, pair[1]);
    });
  }

  /// Nothing when the leader conflicts or is at fault.
  std::optional<Batch> ProvedBy(std::size_t leader) {
    places[leader].reset();
    const auto own = queued_work[leader].Join({.tree = target}, false);
    if (!own) return std::nullopt;
    Batch batch({.tree = target}, queued_work[leader], *own, reporter);
    batch.Gather(lane, false);
    const bool may_land = batch.Narrow(lane, [&](const StackedCommit& top) {
      proved.push_back(top.tree);
      return engine::Proof{.answer =
                               Passes(top.tree) ? engine::Answer::kPass : engine::Answer::kRefuse};
    });
    return may_land ? std::optional(batch) : std::nullopt;
  }

  void Land(Batch& batch) {
    Lane::Claim claim(lane);
    if (!batch.IsWhole(claim)) return;
    batch.Deliver();
    batch.Arrive(claim, target);
  }

  std::string target;
  Strings bad_pairs;
  Strings proved;
  SilentReporter reporter;
  Lane lane;
  std::deque<LetterWork> queued_work;
  std::vector<std::unique_ptr<Lane::Place>> places;
};

void RequireSoundLanding(LetterQueue& queue) {
  for (std::size_t leader = 0; leader < queue.queued_work.size(); ++leader) {
    if (!queue.places[leader]->is_waiting()) continue;
    queue.proved.clear();
    std::optional<Batch> batch = queue.ProvedBy(leader);
    ASSERT_LE(queue.proved.size(), 1 + std::bit_width(queue.queued_work.size()));
    if (!batch) continue;
    queue.Land(*batch);
    ASSERT_TRUE(Has(queue.proved, queue.target) && queue.Passes(queue.target)) << queue.target;
  }
  for (const LetterWork& queued : queue.queued_work) {
    const bool has_cause =
        Has(queue.target, queued.conflicts_with) || !queue.Passes(queue.target + queued.letter);
    ASSERT_EQ(std::ranges::count(queue.target, queued.letter),
              has_cause && !Has(queue.target, queued.letter) ? 0 : 1);
  }
}

TEST(BatchTest, OnlyProvedTreesLandAndNoWorkIsLeftOutWithoutCause) {
  for (unsigned seed = 1; seed <= 500; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    LetterQueue queue(1 + random() % 24);
    const auto any = [&]() -> LetterWork& {
      return queue.queued_work[random() % queue.queued_work.size()];
    };
    for (auto left = random() % 4; left > 0; --left)
      queue.bad_pairs.push_back({any().letter, any().letter});
    for (auto left = random() % 3; left > 0; --left) any().conflicts_with = any().letter;
    ASSERT_NO_FATAL_FAILURE(RequireSoundLanding(queue));
  }
}

TEST(BatchTest, WorkThatPassesTogetherIsProvedOnce) {
  LetterQueue queue(5);
  RequireSoundLanding(queue);
  EXPECT_EQ(queue.proved, Strings{"abcde"});
}

TEST(BatchTest, NothingLandsOnceARiderHasLeftOrIsHeldUp) {
  for (const bool leaves : {true, false}) {
    LetterQueue queue(3);
    Batch batch = queue.ProvedBy(0).value();
    if (leaves) queue.places[1].reset();
    queue.queued_work[1].is_ready = leaves;
    queue.Land(batch);
    EXPECT_EQ(queue.target, "");
  }
}

TEST(BatchTest, ARefusedMergeCutsTheBatchShortThere) {
  LetterQueue queue(4);
  queue.queued_work[2].is_refused = true;
  Batch batch = queue.ProvedBy(0).value();
  queue.Land(batch);
  EXPECT_EQ(queue.target, "ab");
  EXPECT_TRUE(queue.queued_work[1].has_arrived);
  EXPECT_EQ(queue.queued_work[2].ejection, Ejection::kAlone);
  EXPECT_TRUE(queue.places[3]->is_waiting());
}

}  // namespace
}  // namespace bottega
