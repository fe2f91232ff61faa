#include "core/proof/floors/kept_tests.hpp"

#include <fmt/core.h>

#include "core/proof/files/work_files.hpp"
#include "core/proof/findings.hpp"
#include "core/proof/suite/suite.hpp"

namespace bottega::proof {
namespace {

using results::Outcome;

class KeptTests {
 public:
  explicit KeptTests(const Trial& trial) : trial_(trial), files_(trial), suite_(trial) {}

  Proof Check() {
    for (const WorkFile& file : files_.all()) {
      if (fs::path(file.path).filename() == "bottega.json")
        Notice(file.path, "it changes how work is proved");
    }
    if (trial_.settings.test_cmd.empty()) {
      NoticeLostWords();
      return notices_.Conclude("no test file loses anything");
    }
    if (std::optional<Proof> refusal = suite_.NotTried()) {
      refusal->findings = notices_.Conclude({}).findings;
      return *refusal;
    }
    const results::Report& base = suite_.OnBase().report;
    if (base.empty()) NoticeLostWords();
    NoticeLostTests();
    const std::string log = TryBasesTests();
    Proof proof = notices_.Conclude(
        base.empty() ? "the base's tests still pass, going by exit codes and files"
                     : fmt::format("what passed on the base still does: {}",
                                   CountOfTests(base.Count(Outcome::kPassed))));
    if (!proof.findings.empty()) proof.log = log;
    return proof;
  }

 private:
  using TestsByName = std::map<std::string, Strings>;

  void Notice(const std::string& name, const std::string& detail, const Strings& tests = {}) {
    const auto may_cause_it = [](const WorkFile& file) {
      return file.changes_tests || file.kind == Kind::kSteering;
    };
    const Strings paths = name == kKeptTests ? files_.PathsWhere(may_cause_it) : Strings{name};
    notices_.Add(name, tests.empty() ? detail : detail + ": " + Summarize(tests),
                 files_.MarkOf(paths) + Join(tests, "\n"));
  }

  void NoticeLostWords() {
    for (const std::string& path : FilesThatLoseWords(files_.TestTexts()))
      Notice(path, "part of this test file is gone, and no results by test show what that was");
  }

  void NoticeLostTests() {
    const results::Report& base = suite_.OnBase().report;
    const auto on_work = results::Counterparts(base, suite_.OnWork().report);
    const std::string request = base.Count(Outcome::kFailed) > 0 ? trial_.request() : "";
    TestsByName gone;
    TestsByName skipped;
    for (std::size_t index = 0; const results::Test& test : base.tests()) {
      const results::Test* now = on_work[index++];
      if (now != nullptr && now->outcome != Outcome::kSkipped) continue;
      const bool is_owed = test.outcome == Outcome::kPassed ||
                           (test.outcome == Outcome::kFailed && IsNamedIn(request, base, test));
      if (!is_owed) continue;
      std::string name = files_.FileOf(base, test);
      if (name.empty()) name = base.GroupOf(test).file;
      (now == nullptr ? gone : skipped)[name.empty() ? kKeptTests : name].push_back(test.name);
    }
    for (const auto& [name, tests] : gone)
      Notice(name, "ran on the base, and no longer runs", tests);
    for (const auto& [name, tests] : skipped)
      Notice(name, "ran on the base, and is skipped now", tests);
  }

  /// Gives the log of that run, if there was one.
  std::string TryBasesTests() {
    const bool has_report = !suite_.OnBase().report.empty();
    const std::string tree = files_.WithBasesTests(!has_report);
    if (tree == trial_.tree) return {};
    const std::optional<Strings> concerned = FilesConcerned(has_report);
    if (concerned && concerned->empty()) return {};
    const Errand errand = suite_.ErrandFor(tree, kKeptTests, "trying the base's tests on the work",
                                           concerned.value_or(Strings{}));
    const auto holds = [&](const SuiteRun& run) {
      return Judge(run, suite_.OnBase(), "", errand.extent()).passes();
    };
    // A failure in a file that the work changed is to be expected.
    const SuiteRun run = suite_.On(errand, [&](const SuiteRun& tried) {
      const TestsByName broken = BrokenIn(tried);
      return holds(tried) || (!tried.had_company && !broken.empty() && !broken.contains(""));
    });
    if (holds(run)) return {};
    NoticeBroken(run, has_report);
    return run.log;
  }

  /// For quick_test_cmd. Nothing when only the whole suite can tell.
  std::optional<Strings> FilesConcerned(bool has_report) const {
    if (trial_.settings.quick_test_cmd.empty() || !Suspects(has_report).empty())
      return std::nullopt;
    return files_.PathsWhere([](const WorkFile& file) {
      return file.changes_tests && !file.is_new() &&
             (file.kind == Kind::kTest || file.after.exists());
    });
  }

  /// The changed files that bear on the tests in other files.
  Strings Suspects(bool has_report) const {
    return files_.PathsWhere([&](const WorkFile& file) {
      if (file.kind == Kind::kSteering) return !has_report;
      return file.kind == Kind::kTest && !IsNamedLikeTest(file.path);
    });
  }

  /// Under "" are those whose file the work did not change.
  TestsByName BrokenIn(const SuiteRun& run) {
    const auto on_base = results::Counterparts(run.report, suite_.OnBase().report);
    TestsByName broken;
    for (std::size_t index = 0; const results::Test& test : run.report.tests()) {
      const results::Test* before = on_base[index++];
      if (test.outcome == Outcome::kFailed &&
          (before == nullptr || before->outcome != Outcome::kFailed))
        broken[files_.FileOf(run.report, test)].push_back(test.name);
    }
    return broken;
  }

  void NoticeBroken(const SuiteRun& run, bool has_report) {
    TestsByName broken = BrokenIn(run);
    const bool is_explained = !broken.empty() && !broken.contains("");
    const Strings elsewhere = broken[""];
    broken.erase("");
    for (const auto& [path, tests] : broken)
      Notice(path, "as the base has it, it fails on the work's code", tests);
    if (is_explained) return;
    const bool all_ran =
        std::ranges::count(results::Counterparts(suite_.OnBase().report, run.report), nullptr) == 0;
    const bool may_not_build = elsewhere.empty() || !all_ran;
    // Old files first: a new one is seldom what makes the difference.
    Strings suspects = Suspects(has_report);
    const Strings old = files_.PathsWhere([&](const WorkFile& file) {
      return !file.is_new() && (Has(suspects, file.path) || (file.changes_tests && may_not_build));
    });
    if (!old.empty()) suspects = old;
    if (suspects.empty()) suspects = {kKeptTests};
    for (const std::string& name : suspects) {
      Notice(name, "it is among the changes without which the base's tests fail on the work's code",
             elsewhere);
    }
  }

  const Trial& trial_;
  WorkFiles files_;
  Suite suite_;
  Notices notices_{kKeptTests};
};

}  // namespace

Proof CheckKeptTests(const Trial& trial) { return KeptTests(trial).Check(); }

}  // namespace bottega::proof
