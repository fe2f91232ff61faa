// The proofs of red and green.
#pragma once

#include "core/atdd/story.hpp"
#include "core/proof/suite.hpp"

namespace bottega::atdd {

inline constexpr const char* kRedFloor = "red";
inline constexpr const char* kKeptTestsFloor = "kept-tests";
inline constexpr const char* kHasCodeFloor = "has-code";
inline constexpr const char* kDelivered = "delivered";

class ScenarioFloors {
 public:
  ScenarioFloors(Story& story, const ScenarioState& scenario, Workspace& workspace,
                 proof::Suite tests)
      : story_(story), scenario_(scenario), workspace_(workspace), tests_(std::move(tests)) {}

  /// The test files that the work adds or changes.
  Strings TestFiles() const;

  /// Passes with the label kDelivered when an earlier scenario has done green's work.
  engine::Proof CheckRed();
  engine::Proof CheckKeptTests() const;
  /// The command with which red was proved, when that was not the whole suite.
  engine::Proof CheckRedsTests();
  engine::Proof CheckHasCode() const;

 private:
  Strings ChangedSince(const std::string& tree, const std::string& changes = "ACDMT") const;
  bool IsSpecFile(const std::string& path) const;
  bool IsTestScript(const std::string& path) const;
  Strings DeletedTests(const std::string& tree) const;
  /// The test files that prove the story's merged scenarios.
  std::set<std::string> MergedTests() const;
  /// Empty when red's work leaves the spec and the other tests whole.
  std::string HarmDoneByRed() const;
  engine::Proof ProveFailure(const ShellCommand& command);
  engine::Proof TryOnStoryStart(const ShellCommand& command, engine::Proof checked);

  Story& story_;
  const ScenarioState& scenario_;
  Workspace& workspace_;
  proof::Suite tests_;
};

/// Whether `resolved` has the lines of both sides of `conflicted`, and no others.
bool KeepsBothSides(std::string_view conflicted, std::string_view resolved);

}  // namespace bottega::atdd
