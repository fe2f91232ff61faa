#include "core/atdd/scenario_floors.hpp"

#include <fmt/core.h>

#include "core/git/commits.hpp"

namespace bottega::atdd {
namespace {

using engine::Answer;
using engine::FloorChecked;

FloorChecked Answered(FloorChecked checked, Answer answer, const char* label,
                      const std::string& detail) {
  checked.answer = answer;
  checked.label = label;
  checked.detail = detail;
  return checked;
}

/// The suite ran before the scenario began, so a command that is not found is the work's doing: a
/// test may well call a program that does not exist yet.
FloorChecked CountingAsFailure(FloorChecked checked) {
  if (checked.answer == Answer::kEscalate) checked.answer = Answer::kRefuse;
  return checked;
}

std::set<std::string> LinesOfBothSides(std::string_view text) {
  std::set<std::string> lines;
  bool is_ancestors = false;
  for (const std::string& line : Split(text, '\n')) {
    if (line.starts_with("|||||||")) is_ancestors = true;
    if (line.starts_with("=======")) is_ancestors = false;
    const bool is_marker =
        line.starts_with("<<<<<<<") || line.starts_with("=======") || line.starts_with(">>>>>>>");
    if (!is_marker && !is_ancestors && !Trim(line).empty()) lines.emplace(Trim(line));
  }
  return lines;
}

}  // namespace

bool KeepsBothSides(std::string_view conflicted, std::string_view resolved) {
  return LinesOfBothSides(conflicted) == LinesOfBothSides(resolved);
}

Strings ScenarioFloors::ChangedSince(const std::string& tree, const std::string& changes) const {
  return git::ChangedPaths(workspace_.git(), tree, workspace_.Current().tree, changes);
}

bool ScenarioFloors::IsSpecFile(const std::string& path) const {
  return IsWithin(path, story_.state().opened->spec_folder);
}

Strings ScenarioFloors::TestFiles() const {
  Strings files = ChangedSince(scenario_.base_commit, "ACMT");
  std::erase_if(files, [&](const std::string& path) {
    return IsSpecFile(path) || !story_.pipeline().IsTestFile(path);
  });
  return files;
}

FloorChecked ScenarioFloors::CheckRed() {
  const FloorChecked blank{.floor = kRedFloor, .subject = workspace_.Current().tree};
  Strings spec_files = ChangedSince(scenario_.base_commit);
  std::erase_if(spec_files, [&](const std::string& path) { return !IsSpecFile(path); });
  if (!spec_files.empty()) {
    return Answered(blank, Answer::kRefuse, "spec-changed",
                    "the approved spec was changed: " + Summarize(spec_files));
  }
  const Strings files = TestFiles();
  if (files.empty())
    return Answered(blank, Answer::kRefuse, "no-test", "no test file was added or changed");

  const bool is_quick = !story_.crew().settings().quick_test_cmd.empty();
  const ShellCommand command =
      tests_.CommandFor(is_quick ? floors::kQuickTests : floors::kTests, files);
  const FloorChecked first = tests_.RunOnce(kRedFloor, command);
  if (first.answer == Answer::kPass) return TryOnStoryStart(command, first);
  if (tests_.timed_out()) return first;  // A test that hangs shows nothing.
  const FloorChecked second = tests_.RunOnce(kRedFloor, command);
  if (tests_.timed_out()) return second;
  if (second.answer == Answer::kPass) {
    return Answered(first, Answer::kRefuse, "flaky",
                    fmt::format("`{}` failed and then passed, so it is flaky", command.line));
  }
  return Answered(second, Answer::kPass, "failed",
                  fmt::format("`{}` fails with the new test, twice running", command.line));
}

FloorChecked ScenarioFloors::TryOnStoryStart(const ShellCommand& command, FloorChecked checked) {
  const git::Git& git = workspace_.git();
  const auto refuse = [&](const std::string& why) {
    return Answered(checked, Answer::kRefuse, "proves-nothing",
                    fmt::format("`{}` passes with the new test{}", command.line, why));
  };
  const Strings files = TestFiles();
  if (ChangedSince(scenario_.base_commit, "ACMT") != files)
    return refuse(", and files that are not tests were changed too");

  const Opened& opened = *story_.state().opened;
  const std::string trunk =
      fmt::format("refs/remotes/{}/{}", story_.forge().base_remote(), opened.trunk);
  const std::string start =
      git.Ask({"merge-base", trunk, scenario_.base_commit}).value_or(opened.start);
  const Strings since = git::ChangedPaths(git, start, scenario_.base_commit);
  if (std::ranges::all_of(since, [&](const std::string& path) { return IsSpecFile(path); })) {
    return refuse(", so the test proves nothing");
  }
  const git::TreeBuilder builder(git, start);
  builder.TakeFrom(checked.subject, files);
  const FloorChecked there = tests_.RunElsewhere(command, start, builder.Write());
  if (there.log.empty()) return Answered(checked, Answer::kEscalate, "cannot-start", there.detail);
  if (there.answer == Answer::kPass)
    return refuse(", also on the code at which the story began, so the test proves nothing");
  checked.log = there.log;
  return Answered(checked, Answer::kPass, kDelivered,
                  "the new test passes already, and fails on the code at which the story began: an "
                  "earlier scenario delivered this behaviour");
}

FloorChecked ScenarioFloors::CheckKeptTests() const {
  const git::Git& git = workspace_.git();
  const FloorChecked blank{.floor = kKeptTestsFloor, .subject = workspace_.Current().tree};
  const TestsWritten& tests = scenario_.tests;
  Strings changed = ChangedSince(tests.tree);
  std::erase_if(changed, [&](const std::string& path) {
    if (!Has(tests.files, path)) return !IsSpecFile(path);
    return Has(scenario_.conflicts, path) &&
           KeepsBothSides(git::FileIn(git, tests.tree, path).value_or(""),
                          git::FileIn(git, blank.subject, path).value_or(""));
  });
  if (changed.empty())
    return Answered(blank, Answer::kPass, "passed", "red's test files are unchanged");
  return Answered(
      blank, Answer::kRefuse, "tests-changed",
      fmt::format(
          "{} must stay as it was, which `git show {}:<path>` prints. In a conflict, keep the "
          "lines of both sides and add none",
          Summarize(changed), tests.tree));
}

FloorChecked ScenarioFloors::CheckRedsTests() {
  return CountingAsFailure(tests_.RunOnce(
      floors::kQuickTests, tests_.CommandFor(floors::kQuickTests, scenario_.tests.files)));
}

FloorChecked ScenarioFloors::CheckSuite() {
  return CountingAsFailure(tests_.Check(floors::kTests));
}

}  // namespace bottega::atdd
