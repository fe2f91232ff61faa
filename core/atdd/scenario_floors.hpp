// What a story asks of red and green, beside the floors of all work.
#pragma once

#include "core/atdd/story.hpp"
#include "core/proof/files/work_files.hpp"
#include "core/proof/suite/suite.hpp"

namespace bottega::atdd {

inline constexpr const char* kRedFloor = "red";
inline constexpr const char* kRedsTestsFloor = "reds-tests";
inline constexpr const char* kRedsPassFloor = "reds-pass";
inline constexpr const char* kHasCodeFloor = "has-code";
inline constexpr const char* kDelivered = "delivered";

class ScenarioFloors {
 public:
  /// `plan` may list tests that change.
  ScenarioFloors(Story& story, const ScenarioState& scenario, proof::Trial trial, std::string plan);
  ScenarioFloors(const ScenarioFloors&) = delete;
  ScenarioFloors& operator=(const ScenarioFloors&) = delete;

  /// The files in which the work adds or changes tests.
  Strings TestFiles() const;

  /// Its proof names the tests that fail. It passes with the label kDelivered when an earlier
  /// scenario has done green's work.
  engine::Proof CheckRed();
  /// Holds that red's tests, the test script and the spec are as red left them.
  engine::Proof CheckRedsTests() const;
  /// For work in a batch, on top of scenarios that its own base lacks.
  engine::Proof CheckOthersTests() const;
  /// Holds that each test which failed after red now runs and passes.
  engine::Proof CheckRedsPass();
  engine::Proof CheckHasCode() const;

 private:
  bool IsSpecFile(const std::string& path) const;
  bool IsTest(const proof::WorkFile& file) const;
  std::string TestsIn(const std::string& tree, const std::string& path) const;
  /// The test files that prove the story's merged scenarios.
  std::set<std::string> MergedTests() const;
  /// Empty when the work leaves those, and the spec, whole.
  std::string HarmDone(const std::set<std::string>& merged) const;
  Strings FailuresAmongTheWorks(const results::Report& report) const;
  engine::Proof TryOnStoryStart(proof::SuiteRequest request, engine::Proof checked);

  Story& story_;
  const ScenarioState& scenario_;
  proof::Trial trial_;
  std::string plan_;
  proof::Kinds kinds_;
  proof::WorkFiles files_;
  proof::Suite suite_;
};

/// Whether `resolved` has the lines of both sides of `conflicted`, and no others.
bool KeepsBothSides(std::string_view conflicted, std::string_view resolved);

}  // namespace bottega::atdd
