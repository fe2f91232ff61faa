#include "core/atdd/scenario_floors.hpp"

#include <fmt/core.h>

#include "core/git/commits.hpp"
#include "core/landing/route.hpp"
#include "core/proof/files/mixes.hpp"
#include "core/proof/findings.hpp"
#include "core/proof/suite/execution.hpp"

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

}  // namespace

bool KeepsBothSides(std::string_view conflicted, std::string_view resolved) {
  return LinesOfBothSides(conflicted) == LinesOfBothSides(resolved);
}

ScenarioFloors::ScenarioFloors(Story& story, const ScenarioState& scenario, proof::FloorInput input,
                               std::string plan)
    : story_(story),
      scenario_(scenario),
      input_(std::move(input)),
      plan_(std::move(plan)),
      kinds_(input_.settings, input_.test_folders),
      files_(input_),
      suite_(input_) {}

bool ScenarioFloors::IsSpecFile(const std::string& path) const {
  return IsWithin(path, story_.state().opened->spec_folder);
}

// A small project's test script may hold its tests.
bool ScenarioFloors::IsTest(const proof::WorkFile& file) const {
  return !IsSpecFile(file.path) &&
         (file.changes_tests || (Has(kinds_.TestScripts(), file.path) && kinds_.IsTest(file.path)));
}

Strings ScenarioFloors::TestFiles() const {
  return files_.PathsWhere([&](const auto& file) { return IsTest(file) && file.after.exists(); });
}

std::string ScenarioFloors::TestsIn(const std::string& tree, const std::string& path) const {
  return proof::TestPartOf(kinds_.Of(path), path,
                           git::FileIn(input_.git(), tree, path).value_or(""));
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

std::string ScenarioFloors::HarmDone(const std::set<std::string>& merged) const {
  for (const proof::WorkFile& file : files_.all()) {
    const std::string& path = file.path;
    if (IsSpecFile(path)) return "the approved spec was changed: " + path;
    if (!merged.contains(path) || proof::IsPlanned(path, plan_)) continue;
    const proof::Versions text{TestsIn(input_.base_tree, path), TestsIn(input_.tree, path)};
    if (!proof::FilesThatLoseWords({{path, text}}).empty())
      return path + " proves a merged scenario, so it may grow, but nothing in it may go";
  }
  return {};
}

Proof ScenarioFloors::CheckRed() {
  if (const std::string harm = HarmDone(MergedTests()); !harm.empty())
    return proof::Refusal("tests-changed", harm);
  const Strings files = TestFiles();
  if (files.empty()) return proof::Refusal("no-test", "no test file was added or changed");

  const proof::SuiteRequest request = suite_.RequestFor(input_.tree, kRedFloor, "testing", files);
  const auto passes = [&](const auto& run) {
    return suite_.VerdictOn(run, request.extent()).passes();
  };
  const proof::SuiteRun run =
      suite_.On(request, [&](const auto& tried) { return passes(tried) && !tried.had_reuse; });
  Proof checked = proof::ProofOf(run, suite_.VerdictOn(run, request.extent()));
  if (checked.label == proof::kFlaky) {
    return Answered(checked, Answer::kRefuse, proof::kFlaky,
                    fmt::format("`{}` failed and then passed, so it is flaky", request.line));
  }
  if (checked.passes()) return TryOnStoryStart(request, checked);
  // A timeout does not count as a failing test. Calling a program that does not exist yet does.
  if (run.timed_out_after || !run.obstacle.empty() || !checked.refuses()) return checked;
  std::string detail = fmt::format("`{}` fails with the new test", request.line);
  // Name changed non-test files: only the reviewer can tell whether they caused the failure.
  const Strings others = files_.PathsWhere(
      [&](const auto& file) { return !file.is_new() && (!IsTest(file) || file.changes_code); });
  if (!others.empty())
    detail += "; these files, which are not tests, were changed too: " + Summarize(others);
  checked.tests = FailuresAmongTheWorks(run.report);
  return Answered(checked, Answer::kPass, "failed", detail);
}

// The failing tests that the work adds. Skips entries that stand for a file that did not load.
Strings ScenarioFloors::FailuresAmongTheWorks(const results::Report& report) const {
  Strings names;
  for (const results::Test& test : report.tests()) {
    const std::string_view stem = results::StemOf(test.name);
    const auto adds_it = [&](const auto& file) {
      return proof::HasPhrase(file.second.after, stem) &&
             !proof::HasPhrase(file.second.before, stem);
    };
    const bool is_file =
        fs::path(test.name).has_extension() || report.GroupOf(test) == results::Group{};
    if (test.outcome == results::Outcome::kFailed && !is_file &&
        std::ranges::any_of(files_.TestTexts(), adds_it))
      names.push_back(report.NameOf(test));
  }
  return names;
}

Proof ScenarioFloors::CheckRedsPass() {
  Strings owed = scenario_.tests.failing;
  if (!owed.empty() && !suite_.OnWork().report.empty()) {
    const Strings passed = suite_.OnWork().NamesOf(results::Outcome::kPassed);
    std::erase_if(owed, [&](const std::string& name) { return Has(passed, name); });
    if (!owed.empty())
      return proof::Refusal("tests-changed",
                            "these tests of red's no longer run: " + Summarize(owed));
  }
  return proof::Passed("what failed after red now passes");
}

Proof ScenarioFloors::TryOnStoryStart(proof::SuiteRequest request, Proof checked) {
  const auto refuse = [&](const std::string& why) {
    return Answered(checked, Answer::kRefuse, "proves-nothing",
                    fmt::format("`{}` passes with the new test{}", request.line, why));
  };
  if (CheckHasCode().passes()) return refuse(", and files that are not tests were changed too");
  const std::string start = story_.StartBefore(input_.base.commit);
  const Strings since = git::ChangedPaths(input_.git(), start, input_.base.commit);
  if (std::ranges::all_of(since, [&](const std::string& path) { return IsSpecFile(path); }))
    return refuse(", so the test proves nothing");
  request.tree = proof::Mixes(input_, files_).WithCodeOf(start);
  request.reuse = proof::Reuse::kNone;
  request.sharing = proof::SharingForFailure(input_);
  request.name = proof::kBaseTests;
  request.purpose = "trying it on the code at which the story began";
  const proof::SuiteRun there = suite_.On(request, [](const auto& /*run*/) { return true; });
  const Proof told = proof::ProofOf(there, suite_.VerdictOn(there, request.extent()));
  if (!there.obstacle.empty())
    return Answered(checked, Answer::kEscalate, proof::kCannotStart, told.detail);
  if (told.passes())
    return refuse(", also on the code at which the story began, so the test proves nothing");
  checked.log = there.log;
  return Answered(checked, Answer::kPass, kDelivered,
                  "the new test passes already, and fails on the code at which the story began: an "
                  "earlier scenario delivered this behaviour");
}

Proof ScenarioFloors::CheckRedsTests() const {
  const TestsWritten& tests = scenario_.tests;
  Strings changed = git::ChangedPaths(input_.git(), tests.tree, input_.tree);
  std::erase_if(changed, [&](const std::string& path) {
    const bool is_script =
        Has(kinds_.TestScripts(), path) && !proof::IsPlanned(path, plan_) &&
        (path.ends_with(".sh") || git::IsExecutableIn(input_.git(), tests.tree, path));
    if (!Has(tests.files, path) && !is_script) return true;
    const std::string before = TestsIn(tests.tree, path);
    const std::string after = TestsIn(input_.tree, path);
    return before == after || (Has(scenario_.conflicts, path) && KeepsBothSides(before, after));
  });
  if (!changed.empty()) {
    return proof::Refusal(
        "tests-changed",
        fmt::format(
            "{} must stay as it was, which `git show {}:<path>` prints. In a conflict, keep "
            "the lines of both sides and add none",
            Summarize(changed), tests.tree));
  }
  if (const std::string harm = HarmDone(MergedTests()); !harm.empty())
    return proof::Refusal("tests-changed", harm);
  return proof::Passed("red's tests are unchanged");
}

Proof ScenarioFloors::CheckOthersTests() const {
  const Strings since = git::ChangedPaths(input_.git(), scenario_.base_commit, input_.base.commit);
  std::set<std::string> ahead;
  auto others = story_.folder().Lock();
  for (const ScenarioState* other : story_.state().InOrder()) {
    if (other == &scenario_ || !other->pull) continue;
    std::ranges::copy_if(other->tests.files, std::inserter(ahead, ahead.end()),
                         [&](const std::string& path) { return Has(since, path); });
  }
  others.unlock();
  if (const std::string harm = HarmDone(ahead); !harm.empty())
    return proof::Refusal("tests-changed", harm);
  return proof::Passed("the tests of the scenarios before it are kept");
}

// Red could make the suite fail by breaking the code, and green pass by undoing that.
Proof ScenarioFloors::CheckHasCode() const {
  const auto is_code = [&](const auto& file) { return file.changes_code || !IsTest(file); };
  if (std::ranges::any_of(files_.all(), is_code))
    return proof::Passed("the work changes more than its test");
  return proof::Refusal("proves-nothing",
                        "the test passes although no code has changed, so it proves nothing");
}

}  // namespace bottega::atdd
