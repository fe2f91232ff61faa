// The proofs of red and green.
#pragma once

#include "core/atdd/story.hpp"
#include "core/floors/tests.hpp"

namespace bottega::atdd {

inline constexpr const char* kRedFloor = "red";
inline constexpr const char* kKeptTestsFloor = "kept-tests";
inline constexpr const char* kHasCodeFloor = "has-code";
inline constexpr const char* kDelivered = "delivered";

class ScenarioFloors {
 public:
  ScenarioFloors(Story& story, const ScenarioState& scenario, Workspace& workspace,
                 floors::TestFloor tests)
      : story_(story), scenario_(scenario), workspace_(workspace), tests_(std::move(tests)) {}

  /// The test files that the work adds or changes.
  Strings TestFiles() const;

  /// Passes with the label kDelivered when an earlier scenario has done green's work.
  engine::FloorChecked CheckRed();
  engine::FloorChecked CheckKeptTests() const;
  /// The command with which red was proved, when that was not the whole suite.
  engine::FloorChecked CheckRedsTests();
  engine::FloorChecked CheckSuite();
  engine::FloorChecked CheckFreshSuite();
  engine::FloorChecked CheckHasCode() const;

 private:
  Strings ChangedSince(const std::string& tree, const std::string& changes = "ACDMT") const;
  bool IsSpecFile(const std::string& path) const;
  bool IsTestScript(const std::string& path) const;
  Strings DeletedTests(const std::string& tree) const;
  /// The test files that prove the story's merged scenarios.
  std::set<std::string> MergedTests() const;
  /// Empty when red's work leaves the spec and the other tests whole.
  std::string HarmDoneByRed() const;
  engine::FloorChecked ProveFailure(const ShellCommand& command);
  engine::FloorChecked TryOnStoryStart(const ShellCommand& command, engine::FloorChecked checked);

  Story& story_;
  const ScenarioState& scenario_;
  Workspace& workspace_;
  floors::TestFloor tests_;
};

/// Whether `resolved` has the lines of both sides of `conflicted`, and no others.
bool KeepsBothSides(std::string_view conflicted, std::string_view resolved);

}  // namespace bottega::atdd
