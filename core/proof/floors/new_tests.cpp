#include "core/proof/floors/new_tests.hpp"

#include <fmt/core.h>

#include "core/proof/files/mixes.hpp"
#include "core/proof/files/renames.hpp"
#include "core/proof/findings.hpp"
#include "core/proof/suite/execution.hpp"
#include "core/proof/suite/suite.hpp"
#include "core/source/outline.hpp"
#include "core/system/amounts.hpp"

namespace bottega::proof {
namespace {

using results::Outcome;

/// The test files that the work adds or changes, and does not only move.
Strings WrittenTests(const WorkFiles& files) {
  std::set<std::string> old_blobs;
  for (const WorkFile& file : files.all()) {
    if (file.changes_tests) old_blobs.insert(file.before.id);
  }
  return files.PathsWhere([&](const WorkFile& file) {
    return file.changes_tests && file.after.exists() && !old_blobs.contains(file.after.id);
  });
}

bool ChangesOnlyComments(const git::Git& git, const WorkFile& file) {
  return !file.is_new() && source::LanguageOf(file.path) != nullptr &&
         source::HaveSameCode(file.path, git::BytesOf(git, file.before),
                              git::BytesOf(git, file.after));
}

class NewTests {
 public:
  explicit NewTests(const FloorInput& input)
      : input_(input), files_(input), written_(WrittenTests(files_)), suite_(input) {}

  Proof Check() {
    if (written_.empty())
      return Neutral("the work adds or changes no test, so none fails without it");
    if (const std::optional<Proof> refusal = suite_.NotTried()) return *refusal;
    on_base_ = PairTests(suite_.OnBase().report, work(), files_.TestTexts()).on_base;
    NoticeFlakyTests();
    const auto writes_code = [&](const WorkFile& file) {
      return file.changes_code && file.after.exists() && !ChangesOnlyComments(input_.git(), file);
    };
    Proof proof = std::ranges::any_of(files_.all(), writes_code)
                      ? TryWithoutTheWork()
                      : notices_.ConcludeNeutral(
                            "the work writes no code, so no test has to fail without it");
    proof.is_provisional = suite_.IsProvisional();
    return proof;
  }

 private:
  const results::Report& work() { return suite_.OnWork().report; }

  bool IsTheWorks(std::size_t index) {
    return on_base_[index] == nullptr ||
           Has(written_, files_.FileOf(work(), work().tests()[index]));
  }

  void Notice(const std::string& name, const std::string& detail) {
    notices_.Add(name, detail, files_.MarkOf(name == kNewTests ? written_ : Strings{name}));
  }

  void NoticeFlakyTests() {
    const SuiteRun& run = suite_.OnWork();
    if (!run.is_flaky) return;
    if (run.flaky_tests.empty())
      return Notice(kNewTests, "with the work's tests, the suite passed only on a second try");
    for (std::size_t index = 0; index < on_base_.size(); ++index) {
      const results::Test& test = work().tests()[index];
      if (!Has(run.flaky_tests, work().NameOf(test)) || !IsTheWorks(index)) continue;
      const std::string file = files_.FileOf(work(), test);
      Notice(file.empty() ? kNewTests : file, test.name + " passed only on a second try");
    }
  }

  Proof TryWithoutTheWork() {
    const bool are_all_tests = std::ranges::all_of(written_, IsNamedLikeTest);
    SuiteRequest request = suite_.RequestForMix(
        Mixes(input_, files_).WithCodeOf(input_.base.commit), kNewTests,
        "trying the work's tests on the base", are_all_tests ? written_ : Strings{});
    request.sharing = SharingForFailure(input_);
    request.timeout_seconds = suite_.TimeoutWithoutTheWork();
    const auto fails = [&](const SuiteRun& run) {
      return !Judge(run, suite_.OnBase(), "", request.extent()).passes();
    };
    // What was built from the work's code may be why the tests pass without that code.
    const SuiteRun run = suite_.On(request, [&](const SuiteRun& tried) {
      return !tried.had_reuse || !AddsTests() ||
             !TestsThatNeedTheWork(tried, fails(tried)).empty() || fails(tried);
    });
    const Strings needy = TestsThatNeedTheWork(run, fails(run));
    // A build, or a runner that gives no results, fails without naming a test.
    const bool has_failed = !needy.empty() || (fails(run) && !FailsOnlyInOldTests(run));
    if (!has_failed && AddsTests()) Notice(kNewTests, WhyNoneFails());
    std::string detail =
        fmt::format("{} would fail without the work", Counted(needy.size(), "test"));
    if (needy.empty()) {
      detail = has_failed
                   ? "with the work's tests, the suite fails on the base's code"
                   : "the work adds no test, and the tests that it changes pass without it too";
    }
    if (!needy.empty()) RemarkOnTestsThatPass(run);
    Proof proof = has_failed ? notices_.Conclude(detail) : notices_.ConcludeNeutral(detail);
    proof.tests = needy;
    if (!proof.findings.empty()) proof.log = run.log;
    return proof;
  }

  void RemarkOnTestsThatPass(const SuiteRun& without) {
    const auto there = results::Counterparts(work(), without.report);
    std::map<std::string, Strings> names;
    for (const results::Test* test : AddedTests()) {
      const results::Test* same = there[test - work().tests().data()];
      if (same != nullptr && same->outcome == Outcome::kPassed)
        names[files_.FileOf(work(), *test)].push_back(test->name);
    }
    for (const auto& [path, some] : names)
      notices_.AddRemark(
          {path, 0, "these new tests pass without the change too: " + Summarize(some)});
  }

  bool FailsOnlyInOldTests(const SuiteRun& run) {
    const Verdict verdict = Judge(run, suite_.OnBase(), "");
    return !work().empty() && run.Failures().tests().size() > verdict.known_failures.size();
  }

  /// The work's tests that the base lacks. A new case of an old test is not one.
  std::vector<const results::Test*> AddedTests() {
    std::set<std::string_view> old_stems;
    for (const results::Test& test : suite_.OnBase().report.tests())
      old_stems.insert(results::StemOf(test.name));
    std::vector<const results::Test*> added;
    for (std::size_t index = 0; const results::Test& test : work().tests()) {
      const std::string_view stem = results::StemOf(test.name);
      const bool is_new_case = stem != test.name && old_stems.contains(stem);
      if (on_base_[index++] == nullptr && !is_new_case && !files_.FileOf(work(), test).empty())
        added.push_back(&test);
    }
    return added;
  }

  /// A new file whose tests all come from other files was only split off or moved.
  bool IsAddedTestFile(const std::string& path) {
    if (!files_.Find(path)->is_new() || !IsSource(path)) return false;
    const bool is_helper =
        !IsNamedLikeTest(path) && !HasPhrase(files_.TestTexts().at(path).after, "assert");
    const auto stands_in_it = [&](const results::Test& test) {
      return files_.FileOf(work(), test) == path;
    };
    return (work().empty() || !is_helper) && std::ranges::none_of(work().tests(), stands_in_it);
  }

  bool AddsTests() {
    return !AddedTests().empty() || std::ranges::any_of(written_, [&](const std::string& path) {
      return IsAddedTestFile(path);
    });
  }

  Strings TestsThatNeedTheWork(const SuiteRun& without, bool has_failed) {
    // A file or a package that does not load fails under its own name.
    std::set<std::string> unloaded;
    for (const results::Test& test : without.report.tests()) {
      if (test.outcome == Outcome::kFailed)
        unloaded.insert({test.name, without.report.GroupOf(test).file});
    }
    unloaded.erase("");
    const auto there = results::Counterparts(work(), without.report);
    Strings sure;
    Strings fresh;  // This and `changed`: tests that never ran, maybe through another's fault.
    Strings changed;
    for (std::size_t index = 0; index < there.size(); ++index) {
      const results::Test& test = work().tests()[index];
      if (test.outcome != Outcome::kPassed) continue;
      const bool is_fresh = on_base_[index] == nullptr;
      if (there[index] != nullptr) {
        const bool counts = there[index]->outcome == Outcome::kFailed &&
                            (IsTheWorks(index) || on_base_[index]->outcome == Outcome::kPassed);
        if (counts) sure.push_back(work().NameOf(test));
        continue;
      }
      const results::Group& group = work().GroupOf(test);
      const bool did_not_load = unloaded.contains(group.file) || unloaded.contains(group.name);
      if (is_fresh && (did_not_load || IsInNewSource(test))) {
        sure.push_back(work().NameOf(test));
      } else if (has_failed && IsTheWorks(index)) {
        (is_fresh ? fresh : changed).push_back(work().NameOf(test));
      }
    }
    if (!sure.empty()) return sure;
    return fresh.empty() ? changed : fresh;
  }

  bool IsInNewSource(const results::Test& test) {
    const WorkFile* file = files_.Find(files_.FileOf(work(), test));
    return file != nullptr && file->is_new() && IsListedInBuilds(file->path);
  }

  std::string WhyNoneFails() {
    Strings skipped;
    bool any_ran = work().empty();
    for (const results::Test* test : AddedTests()) {
      any_ran = any_ran || test->outcome == Outcome::kPassed;
      if (test->outcome == Outcome::kSkipped) skipped.push_back(test->name);
    }
    const std::string files = Summarize(written_);
    const std::string were_skipped =
        fmt::format("{} skipped: {}", skipped.size() == 1 ? "a new test was" : "new tests were",
                    Summarize(skipped));
    if (any_ran) {
      return fmt::format("the tests in {} that ran pass without the work's code too{}", files,
                         skipped.empty() ? "" : ", and " + were_skipped);
    }
    if (!skipped.empty()) return "no test fails without the work's code, and " + were_skipped;
    return fmt::format("no test fails without the work's code, and none was seen to run in {}",
                       files);
  }

  const FloorInput& input_;
  WorkFiles files_;
  Strings written_;
  Suite suite_;
  std::vector<const results::Test*> on_base_;  ///< Each test's counterpart on the base, or null.
  Notices notices_{kNewTests};
};

}  // namespace

Proof CheckNewTests(const FloorInput& input) { return NewTests(input).Check(); }

}  // namespace bottega::proof
