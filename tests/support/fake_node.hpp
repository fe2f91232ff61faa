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
  Session session_{context_, repository_};

 private:
  git::Repository MakeRepository() const;
  Paths MakePaths() const;
};

/// It has no agents. Its work is for the branch shop.
class FakeProcess : private NodeHome, private Requirements {
 public:
  FakeProcess(Session& session, const fs::path& directory);

  Node& node() { return node_; }

 private:
  const Progress& progress() const override { return progress_; }
  void Store(const NodeEvent& event) override { progress_.Apply(event); }
  Placement placement() override;
  Briefing Brief(const std::string& role) override { return {.prompt = role}; }
  void TakeProduct(const Receipt& /*receipt*/, const fs::path& /*run_dir*/,
                   engine::WorkFinished& /*finished*/) override {}

  NodeLock lock_;
  Progress progress_;
  Node node_;
};

}  // namespace bottega
