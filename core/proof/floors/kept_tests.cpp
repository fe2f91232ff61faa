#include "core/proof/floors/kept_tests.hpp"

#include <fmt/core.h>

#include "core/git/commits.hpp"
#include "core/proof/files/renames.hpp"
#include "core/proof/findings.hpp"
#include "core/proof/floors/bases_checks.hpp"
#include "core/proof/floors/bases_tests.hpp"
#include "core/system/amounts.hpp"

namespace bottega::proof {
namespace {

using results::Outcome;

struct LostTests {
  TestsByName gone;
  TestsByName skipped;

  bool empty() const { return gone.empty() && skipped.empty(); }
};

class KeptTests {
 public:
  explicit KeptTests(const FloorInput& input)
      : input_(input), suite_(input), files_(input, suite_.OnBase().report) {}

  Proof Check() {
    for (const WorkFile& file : files_.all()) {
      if (fs::path(file.path).filename() == kSettingsFile)
        Notice(file.path, "it changes how work is proved");
    }
    if (input_.settings.test_cmd.empty()) {
      NoticeLostLines();
      return Conclude("no test file loses anything");
    }
    if (std::optional<Proof> refusal = suite_.NotTried()) {
      refusal->findings = notices_.Conclude({}).findings;
      return *refusal;
    }
    NoticeLostTests();
    NoticeLostLines();
    NoticeRewrittenTests();
    const Breakage breakage = TryBasesTests(input_, files_, suite_);
    NoticeBreakage(breakage);
    const results::Report& base = suite_.OnBase().report;
    Proof proof =
        Conclude(base.empty() ? "the base's tests still pass, going by exit codes and files"
                              : "what passed on the base still does: " +
                                    Counted(base.Count(Outcome::kPassed), "test"));
    if (suite_.OnBase().made_for != input_.owner())
      proof.detail += "; the base's result was reused from an earlier run";
    proof.log = breakage.log;
    proof.is_provisional = proof.is_provisional || suite_.IsProvisional();
    return proof;
  }

 private:
  Proof Conclude(const std::string& detail) {
    const bool rests_on_reuse = TryBasesChecks(input_, notices_);
    Proof proof = notices_.Conclude(detail);
    proof.is_provisional = rests_on_reuse && input_.may_reuse;
    return proof;
  }

  void Notice(const std::string& name, const std::string& detail, const Strings& tests = {}) {
    const auto may_cause_it = [](const WorkFile& file) {
      return file.changes_tests || file.kind == Kind::kSteering;
    };
    const Strings paths = name == kKeptTests ? files_.PathsWhere(may_cause_it) : Strings{name};
    notices_.Add(name, tests.empty() ? detail : detail + ": " + Summarize(tests),
                 files_.MarkOf(paths) + Join(tests, "\n"));
  }

  void NoticeLostLines() {
    for (const std::string& path : FilesThatLoseLines(files_.TestTexts())) {
      // A shell script reports no per-test results, even when the main runner does.
      if (suite_.OnBase().report.empty() || IsShellScript(path))
        Notice(path, "part of this test file is gone, and no results by test show what that was");
    }
  }

  void NoticeRewrittenTests() {
    const Kinds kinds(input_.settings, input_.test_folders);
    for (const std::string& path : suite_.OnWork().rewritten_files) {
      if (kinds.IsTest(path))
        Notice(path,
               "running the tests rewrites this file, so they cannot fail by differing from it");
    }
  }

  /// Given `again`, a second run of the base, counts only tests that have the same name in both.
  LostTests FindLostTests(const results::Report* again = nullptr) {
    const results::Report& base = suite_.OnBase().report;
    const auto on_work = PairTests(base, suite_.OnWork().report, files_.TestTexts()).on_work;
    const auto recurring = again == nullptr ? on_work : results::Counterparts(base, *again);
    const std::string request = base.Count(Outcome::kFailed) > 0 ? input_.request() : "";
    LostTests lost;
    for (std::size_t index = 0; const results::Test& test : base.tests()) {
      const bool has_steady_name = again == nullptr || recurring[index] != nullptr;
      const results::Test* now = on_work[index++];
      if (now == nullptr && !has_steady_name) continue;
      if (now != nullptr && now->outcome != Outcome::kSkipped) continue;
      // The entry for a file that did not load, or a failed subtest, disappears once that is fixed.
      const bool is_asked_for = test.outcome == Outcome::kFailed &&
                                IsNamedIn(request, base, test) &&
                                (now != nullptr || WasWrittenOut(base, test));
      if (test.outcome != Outcome::kPassed && !is_asked_for) continue;
      std::string name = files_.FileOf(base, test);
      if (name.empty()) name = base.GroupOf(test).file;
      (now == nullptr ? lost.gone : lost.skipped)[name.empty() ? kKeptTests : name].push_back(
          test.name);
    }
    return lost;
  }

  bool WasWrittenOut(const results::Report& report, const results::Test& test) const {
    const std::string& file = report.GroupOf(test).file;
    const std::string name(results::StemOf(test.name));
    const auto text = git::FileIn(input_.git(), input_.base_tree,
                                  file.empty() ? files_.FileOf(report, test) : file);
    return !text || HasPhrase(*text, name);
  }

  /// Test names may vary by run if a lost one is in no changed file, and a new one has appeared.
  bool MayHaveUnsteadyNames(const LostTests& lost) {
    const auto is_spelled = [&](const std::string& name) {
      return std::ranges::any_of(files_.TestTexts(), [&](const auto& file) {
        return HasPhrase(file.second.before, WrittenName(name));
      });
    };
    const auto has_unspelled = [&](const auto& file) {
      return !std::ranges::all_of(file.second, is_spelled);
    };
    return std::ranges::any_of(lost.gone, has_unspelled) &&
           Has(results::Counterparts(suite_.OnWork().report, suite_.OnBase().report), nullptr);
  }

  void NoticeLostTests() {
    LostTests lost = FindLostTests();
    if (!lost.empty()) {
      suite_.base().RenewAfter(suite_.OnWork(), true);
      lost = FindLostTests();
    }
    if (MayHaveUnsteadyNames(lost)) {
      const SuiteRun again = suite_.base().Again();
      if (again.report.tests().size() == suite_.OnBase().report.tests().size())
        lost = FindLostTests(&again.report);
    }
    for (const auto& [name, tests] : lost.gone)
      Notice(name, "ran on the base, and no longer runs", tests);
    for (const auto& [name, tests] : lost.skipped)
      Notice(name, "ran on the base, and is skipped now", tests);
  }

  void NoticeBreakage(const Breakage& breakage) {
    for (const auto& [path, tests] : breakage.in_changed_files)
      Notice(path, "the original version of this test fails on the changed code", tests);
    for (const std::string& name : breakage.suspects)
      Notice(name, WhySuspected(name, breakage.suspects.size()), breakage.other_tests);
  }

  static std::string WhySuspected(const std::string& name, std::size_t suspects) {
    if (name == kKeptTests)
      return "the original tests fail on the changed code, unless the new test files are there";
    return suspects == 1
               ? "the tests pass only with the change to this file"
               : fmt::format("the tests fail when the changes to this file and {} are undone",
                             Counted(suspects - 1, "other"));
  }

  const FloorInput& input_;
  Suite suite_;
  WorkFiles files_;
  Notices notices_{kKeptTests};
};

}  // namespace

Proof CheckKeptTests(const FloorInput& input) { return KeptTests(input).Check(); }

}  // namespace bottega::proof
