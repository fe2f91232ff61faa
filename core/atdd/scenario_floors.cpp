#include "core/atdd/scenario_floors.hpp"

#include <fmt/core.h>

#include "core/git/commits.hpp"
#include "core/landing/route.hpp"

namespace bottega::atdd {
namespace {

using engine::Answer;
using engine::Proof;

Proof Answered(Proof checked, Answer answer, const char* label, const std::string& detail) {
  checked.answer = answer;
  checked.label = label;
  checked.detail = detail;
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

bool OnlyAddsLines(std::string_view before, std::string_view after) {
  const Strings lines = Split(Normalized(after), '\n');
  auto next = lines.begin();
  for (const std::string& line : Split(Normalized(before), '\n')) {
    next = std::find(next, lines.end(), line);
    if (next == lines.end()) return false;
    ++next;
  }
  return true;
}

/// Whether a shell line has `path` as a word, with or without "./".
bool NamesFile(std::string line, const std::string& path) {
  std::ranges::replace_if(
      line,
      [](char letter) {
        return std::string_view("\t\n;&|()<>'\"").find(letter) != std::string_view::npos;
      },
      ' ');
  line = " " + line + " ";
  return Contains(line, " " + path + " ") || Contains(line, " ./" + path + " ");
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

bool ScenarioFloors::IsTestScript(const std::string& path) const {
  const Settings& settings = story_.run().settings();
  if (!NamesFile(settings.test_cmd + " " + settings.quick_test_cmd, path)) return false;
  return path.ends_with(".sh") || git::IsExecutableIn(workspace_.git(), scenario_.tests.tree, path);
}

Strings ScenarioFloors::DeletedTests(const std::string& tree) const {
  Strings files = ChangedSince(tree, "D");
  std::erase_if(files, [&](const std::string& path) {
    return !story_.pipeline().IsTestFile(path) ||
           !git::FileIn(workspace_.git(), scenario_.base_commit, path);
  });
  return files;
}

std::set<std::string> ScenarioFloors::MergedTests() const {
  std::set<std::string> files;
  const auto others = story_.folder().Lock();
  for (const ScenarioState* other : story_.state().InOrder()) {
    if (other != &scenario_ && landing::IsAfterMerge(other->position.step))
      files.insert(other->tests.files.begin(), other->tests.files.end());
  }
  return files;
}

std::string ScenarioFloors::HarmDoneByRed() const {
  const std::set<std::string> merged = MergedTests();
  const auto text_in = [&](const std::string& tree, const std::string& path) {
    return git::FileIn(workspace_.git(), tree, path).value_or("");
  };
  for (const std::string& path : ChangedSince(scenario_.base_commit)) {
    if (IsSpecFile(path)) return "the approved spec was changed: " + path;
    if (!merged.contains(path) || Has(scenario_.former_tests, path)) continue;
    if (!OnlyAddsLines(text_in(scenario_.base_commit, path),
                       text_in(workspace_.Current().tree, path)))
      return path +
             " proves a merged scenario, so lines may be added to it, but none changed or removed";
  }
  Strings deleted = DeletedTests(scenario_.base_commit);
  std::erase_if(deleted,
                [&](const std::string& path) { return Has(scenario_.former_tests, path); });
  return deleted.empty() ? "" : "tests were deleted: " + Summarize(deleted);
}

Proof ScenarioFloors::CheckRed() {
  if (const std::string harm = HarmDoneByRed(); !harm.empty())
    return proof::Refusal("tests-changed", harm);
  const Strings files = TestFiles();
  if (files.empty()) return proof::Refusal("no-test", "no test file was added or changed");

  const bool is_quick = !story_.run().settings().quick_test_cmd.empty();
  Proof checked =
      ProveFailure(tests_.CommandFor(is_quick ? proof::kQuickTests : proof::kTests, files));
  // The failure may come from these and not from the test, which only the reviewer can tell.
  Strings others = ChangedSince(scenario_.base_commit, "DMT");
  std::erase_if(others, [&](const std::string& path) { return Has(files, path); });
  if (checked.answer == Answer::kPass && !others.empty())
    checked.detail += "; these files, which are not tests, were changed too: " + Summarize(others);
  return checked;
}

Proof ScenarioFloors::ProveFailure(const ShellCommand& command) {
  Proof first = tests_.RunOnce(kRedFloor, command);
  if (first.answer == Answer::kPass) return TryOnStoryStart(command, first);
  if (tests_.timed_out()) return first;  // A test that hangs shows nothing.
  // A test may well call a program that does not exist yet, but the runner itself has to.
  first = tests_.Blame(first, tests_.CommandFor(proof::kTests, {}));
  if (!first.refuses()) return first;
  Proof second = tests_.RunOnce(kRedFloor, command);
  if (tests_.timed_out()) return second;
  if (second.answer == Answer::kPass) {
    return Answered(first, Answer::kRefuse, "flaky",
                    fmt::format("`{}` failed and then passed, so it is flaky", command.line));
  }
  return Answered(second, Answer::kPass, "failed",
                  fmt::format("`{}` fails with the new test, twice running", command.line));
}

Proof ScenarioFloors::TryOnStoryStart(const ShellCommand& command, Proof checked) {
  const git::Git& git = workspace_.git();
  const auto refuse = [&](const std::string& why) {
    return Answered(checked, Answer::kRefuse, "proves-nothing",
                    fmt::format("`{}` passes with the new test{}", command.line, why));
  };
  const Strings files = TestFiles();
  if (ChangedSince(scenario_.base_commit) != files)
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
  const Proof there = tests_.RunElsewhere(proof::kBaseTests, command, start, builder.Write());
  if (there.log.empty()) return Answered(checked, Answer::kEscalate, "cannot-start", there.detail);
  if (there.answer == Answer::kPass)
    return refuse(", also on the code at which the story began, so the test proves nothing");
  checked.log = there.log;
  return Answered(checked, Answer::kPass, kDelivered,
                  "the new test passes already, and fails on the code at which the story began: an "
                  "earlier scenario delivered this behaviour");
}

Proof ScenarioFloors::CheckKeptTests() const {
  const git::Git& git = workspace_.git();
  const TestsWritten& tests = scenario_.tests;
  std::set<std::string> frozen = MergedTests();
  frozen.insert(tests.files.begin(), tests.files.end());
  for (const std::string& path : DeletedTests(tests.tree)) frozen.insert(path);
  Strings changed = ChangedSince(tests.tree);
  std::erase_if(changed, [&](const std::string& path) {
    if (!frozen.contains(path) && !IsTestScript(path)) return !IsSpecFile(path);
    return Has(scenario_.conflicts, path) &&
           KeepsBothSides(git::FileIn(git, tests.tree, path).value_or(""),
                          git::FileIn(git, workspace_.Current().tree, path).value_or(""));
  });
  if (changed.empty()) return proof::Passed("red's test files are unchanged");
  return proof::Refusal(
      "tests-changed",
      fmt::format(
          "{} must stay as it was, which `git show {}:<path>` prints. In a conflict, keep the "
          "lines of both sides and add none",
          Summarize(changed), tests.tree));
}

Proof ScenarioFloors::CheckRedsTests() {
  const ShellCommand command = tests_.CommandFor(proof::kQuickTests, scenario_.tests.files);
  return tests_.Blame(tests_.RunOnce(proof::kQuickTests, command),
                      tests_.CommandFor(proof::kTests, {}));
}

// Red could make the suite fail by breaking the code, and green pass by undoing that.
Proof ScenarioFloors::CheckHasCode() const {
  const auto is_reds = [&](const std::string& path) { return Has(scenario_.tests.files, path); };
  if (!std::ranges::all_of(ChangedSince(scenario_.base_commit), is_reds))
    return proof::Passed("the work changes more than its test");
  return proof::Refusal("proves-nothing",
                        "the test passes although no code has changed, so it proves nothing");
}

}  // namespace bottega::atdd
