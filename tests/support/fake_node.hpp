// A run on a clock that never waits, and a node whose events stay in memory.
#pragma once

#include <gtest/gtest.h>

#include "core/landing/route.hpp"

namespace bottega {

struct FakeClock : Clock {
  EpochSeconds Now() const override { return now; }
  bool SleepUntil(EpochSeconds time) override {
    now = time;
    on_sleep();
    return true;
  }

  std::atomic<EpochSeconds> now = 1000;
  std::function<void()> on_sleep = [] {};
};

/// Its repository has one commit on main, and a remote with main and shop.
class RunTest : public testing::Test {
 protected:
  /// Runs a shell line in the repository, and gives what it prints.
  std::string Shell(const std::string& line) const;

  TemporaryDirectory scratch_;
  git::Repository repository_ = MakeRepository();
  Paths paths_ = MakePaths();
  FakeClock clock_;
  SilentReporter reporter_;
  Plugins plugins_{paths_.plugins, [] { return std::vector<PinFile>(); }, reporter_};
  Context context_{paths_, plugins_, reporter_, clock_};
  bottega::Run run_{context_, repository_};

 private:
  git::Repository MakeRepository() const;
  Paths MakePaths() const;
};

/// It has no agents. Its work is for the branch shop.
class FakeNode : public Node {
 public:
  FakeNode(Run& run, const fs::path& directory);

  const Progress& progress() const override { return progress_; }
  void Store(const NodeEvent& event) override { progress_.Apply(event); }
  Placement placement() override;
  std::string Subject() override {
    return landing::IsAfterMerge(position().step) ? progress_.tree : Node::Subject();
  }

 private:
  const NodeLock& lock() const override { return lock_; }
  std::string BaseBranch() const override { return "shop"; }
  Briefing Brief(const std::string& role) override { return {.prompt = role}; }

  NodeLock lock_;
  Progress progress_;
};

}  // namespace bottega
