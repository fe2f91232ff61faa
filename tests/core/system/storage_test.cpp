// The journal, and the lock that its writer holds.
#include <gtest/gtest.h>

#include "core/system/journal.hpp"
#include "core/system/lock.hpp"
#include "support/errors.hpp"

namespace bottega {
namespace {

class JournalTest : public testing::Test {
 protected:
  Strings Types() {
    Strings types;
    journal_.Read([&](const std::string& type, const json::value&) { types.push_back(type); });
    return types;
  }

  void Append(const std::string& type) {
    Types();
    journal_.Append(type, json::object{{"text", "two\nlines"}}, 0);
  }

  TemporaryDirectory scratch_;
  fs::path path_ = scratch_.path() / "journal.jsonl";
  Journal journal_{path_};
};

TEST_F(JournalTest, AnEntryIsOneStampedLine) {
  Append("noted");
  EXPECT_EQ(ReadBytes(path_),
            R"({"schema_version":3,"at":"1970-01-01T00:00:00Z","type":"noted","text":"two\nlines"})"
            "\n");
}

TEST_F(JournalTest, ATornLastLineIsPassedOverAndKeptAside) {
  Append("first");
  AppendToFile(path_, R"({"type":"sec)");
  EXPECT_EQ(Types(), Strings{"first"});
  Append("third");
  EXPECT_EQ(Types(), (Strings{"first", "third"}));
  EXPECT_EQ(ReadBytes(path_.string() + ".torn"), "{\"type\":\"sec\n");
}

TEST_F(JournalTest, AWholeEntryWithoutItsLineEndCounts) {
  WriteFile(path_, R"({"type":"first"})");
  Append("second");
  EXPECT_EQ(Types(), (Strings{"first", "second"}));
}

TEST_F(JournalTest, DamageBeforeTheEndIsRefusedByLine) {
  WriteFile(path_, "{\"type\":\"first\"}\n{\"ty\n{\"type\":\"third\"}\n");
  EXPECT_PRED2(Contains, RefusalOf([&] { Types(); }), "damaged at line 2");
}

TEST_F(JournalTest, ANewerFormatIsRefused) {
  WriteFile(path_, "{\"schema_version\":4,\"type\":\"first\"}\n");
  EXPECT_PRED2(Contains, RefusalOf([&] { Types(); }), "upgrade bottega");
}

class NodeLockTest : public testing::Test {
 protected:
  TemporaryDirectory scratch_;
  fs::path path_ = scratch_.path() / "lock";
  RecordingReporter reporter_;
};

TEST_F(NodeLockTest, HasOneHolderAtATime) {
  {
    const auto lock = NodeLock::Acquire(path_, reporter_);
    ASSERT_TRUE(lock);
    EXPECT_FALSE(NodeLock::Acquire(path_, reporter_));
    EXPECT_TRUE(NodeLock::IsHeld(path_));
  }
  EXPECT_FALSE(NodeLock::IsHeld(path_));
  EXPECT_TRUE(NodeLock::Acquire(path_, reporter_));
  EXPECT_EQ(reporter_.lines, Strings{});
}

TEST_F(NodeLockTest, ADeadOwnersLockIsReclaimedWithAMessage) {
  const auto lock = NodeLock::Acquire(path_, reporter_);
  // A copy has what the owner wrote and no holder, as the file has once the owner is killed.
  fs::copy_file(path_, scratch_.path() / "left");
  EXPECT_TRUE(NodeLock::Acquire(scratch_.path() / "left", reporter_));
  EXPECT_PRED2(Contains, Join(reporter_.lines, "\n"), "reclaiming");
}

TEST_F(NodeLockTest, ALockThatIsAssignedOverIsGivenUpInGoodOrder) {
  auto lock = NodeLock::Acquire(path_, reporter_);
  lock = NodeLock::Acquire(scratch_.path() / "other", reporter_);
  EXPECT_TRUE(NodeLock::Acquire(path_, reporter_));
  EXPECT_EQ(reporter_.lines, Strings{});
}

}  // namespace
}  // namespace bottega
