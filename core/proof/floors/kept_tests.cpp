#include "core/proof/floors/kept_tests.hpp"

#include <fmt/core.h>

#include "core/git/commits.hpp"
#include "core/proof/findings.hpp"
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
  explicit KeptTests(const Trial& trial)
      : trial_(trial), suite_(trial), files_(trial, suite_.OnBase().report) {}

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
    NoticeLostTests();
    NoticeLostWords();
    const Breakage breakage = TryBasesTests(trial_, files_, suite_);
    NoticeBreakage(breakage);
    const results::Report& base = suite_.OnBase().report;
    Proof proof = notices_.Conclude(
        base.empty() ? "the base's tests still pass, going by exit codes and files"
                     : "what passed on the base still does: " +
                           Counted(base.Count(Outcome::kPassed), "test"));
    proof.log = breakage.log;
    return proof;
  }

 private:
  void Notice(const std::string& name, const std::string& detail, const Strings& tests = {}) {
    const auto may_cause_it = [](const WorkFile& file) {
      return file.changes_tests || file.kind == Kind::kSteering;
    };
    const Strings paths = name == kKeptTests ? files_.PathsWhere(may_cause_it) : Strings{name};
    notices_.Add(name, tests.empty() ? detail : detail + ": " + Summarize(tests),
                 files_.MarkOf(paths) + Join(tests, "\n"));
  }

  void NoticeLostWords() {
    for (const std::string& path : FilesThatLoseWords(files_.TestTexts())) {
      // Beside a runner that gives results, a shell script gives none.
      if (suite_.OnBase().report.empty() || path.ends_with(".sh"))
        Notice(path, "part of this test file is gone, and no results by test show what that was");
    }
  }

  LostTests FindLostTests() {
    const results::Report& base = suite_.OnBase().report;
    const auto on_work = results::Counterparts(base, suite_.OnWork().report);
    const std::string request = base.Count(Outcome::kFailed) > 0 ? trial_.request() : "";
    LostTests lost;
    for (std::size_t index = 0; const results::Test& test : base.tests()) {
      const results::Test* now = on_work[index++];
      if (now != nullptr && now->outcome != Outcome::kSkipped) continue;
      // The entry of a file that did not load, or of a failed subtest, goes when that is mended.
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
    const auto text = git::FileIn(trial_.git(), trial_.base_tree,
                                  file.empty() ? files_.FileOf(report, test) : file);
    return !text || HasPhrase(*text, name);
  }

  void NoticeLostTests() {
    LostTests lost = FindLostTests();
    if (!lost.empty()) {
      suite_.RefreshBase();
      lost = FindLostTests();
    }
    for (const auto& [name, tests] : lost.gone)
      Notice(name, "ran on the base, and no longer runs", tests);
    for (const auto& [name, tests] : lost.skipped)
      Notice(name, "ran on the base, and is skipped now", tests);
  }

  void NoticeBreakage(const Breakage& breakage) {
    for (const auto& [path, tests] : breakage.in_changed_files)
      Notice(path, "as the base has it, it fails on the work's code", tests);
    for (const std::string& name : breakage.suspects) {
      Notice(name,
             name == kKeptTests
                 ? "without the work's test files, the base's tests fail on the work's code"
                 : "it is among the changes without which the base's tests fail on the work's code",
             breakage.other_tests);
    }
  }

  const Trial& trial_;
  Suite suite_;
  WorkFiles files_;
  Notices notices_{kKeptTests};
};

}  // namespace

Proof CheckKeptTests(const Trial& trial) { return KeptTests(trial).Check(); }

}  // namespace bottega::proof
