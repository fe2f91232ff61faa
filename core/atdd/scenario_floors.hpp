// The checks specific to a scenario's red (failing test) and green (implementation) phases.
#pragma once

#include "core/atdd/story.hpp"
#include "core/proof/files/work_files.hpp"
#include "core/proof/suite/suite.hpp"

namespace bottega::atdd {

inline constexpr const char* kRedFloor = "red";
inline constexpr const char* kRedsTestsFloor = "reds-tests";
inline constexpr const char* kOthersTestsFloor = "others-tests";
inline constexpr const char* kRedsPassFloor = "reds-pass";
inline constexpr const char* kHasCodeFloor = "has-code";
inline constexpr const char* kDelivered = "delivered";

class ScenarioFloors {
 public:
  /// `plan` may list existing tests that are allowed to change.
  ScenarioFloors(Story& story, const ScenarioState& scenario, proof::FloorInput input,
                 std::string plan);
  ScenarioFloors(const ScenarioFloors&) = delete;
  ScenarioFloors& operator=(const ScenarioFloors&) = delete;

  /// The files in which the work adds or changes tests.
  Strings TestFiles() const;

  /// Checks that the new tests fail, and names them in the proof. Also passes, with the label
  /// kDelivered, if they succeed because an earlier scenario built the behaviour.
  engine::Proof CheckRed();
  /// Checks that red's tests, the test script and the spec are as the red phase left them.
  engine::Proof CheckRedsTests() const;
  /// Checks that the work keeps the tests of scenarios that are ahead of it in the merge queue.
  engine::Proof CheckOthersTests() const;
  /// Checks that each test which failed after the red phase now runs and passes.
  engine::Proof CheckRedsPass();
  engine::Proof CheckHasCode() const;

 private:
  bool IsSpecFile(const std::string& path) const;
  bool IsTest(const proof::WorkFile& file) const;
  std::string TestsIn(const std::string& tree, const std::string& path) const;
  /// The test files that prove the story's merged scenarios.
  std::set<std::string> MergedTests() const;
  /// Describes how the work changes the spec or cuts from the `merged` tests. Empty if it does not.
  std::string HarmDone(const std::set<std::string>& merged) const;
  Strings FailuresAmongTheWorks(const results::Report& report) const;
  engine::Proof TryOnStoryStart(proof::SuiteRequest request, engine::Proof checked);

  Story& story_;
  const ScenarioState& scenario_;
  proof::FloorInput input_;
  std::string plan_;
  proof::Kinds kinds_;
  proof::WorkFiles files_;
  proof::Suite suite_;
};

/// Whether `resolved` has the lines of both sides of `conflicted`, and no others.
bool KeepsBothSides(std::string_view conflicted, std::string_view resolved);

}  // namespace bottega::atdd
