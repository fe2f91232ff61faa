#include "core/proof/floors/new_tests.hpp"

#include <fmt/core.h>

#include "core/proof/files/work_files.hpp"
#include "core/proof/findings.hpp"
#include "core/proof/suite/suite.hpp"
#include "core/system/amounts.hpp"

namespace bottega::proof {
namespace {

using results::Outcome;

/// Those that the work adds or changes, and does not only move.
Strings WrittenTests(const WorkFiles& files) {
  std::set<std::string> old_blobs;
  for (const WorkFile& file : files.all()) {
    if (file.changes_tests) old_blobs.insert(file.before.id);
  }
  return files.PathsWhere([&](const WorkFile& file) {
    return file.changes_tests && file.after.exists() && !old_blobs.contains(file.after.id);
  });
}

class NewTests {
 public:
  explicit NewTests(const Trial& trial)
      : trial_(trial), files_(trial), written_(WrittenTests(files_)), suite_(trial) {}

  Proof Check() {
    if (written_.empty())
      return Passed("the work adds or changes no test, so none fails without it");
    if (const std::optional<Proof> refusal = suite_.NotTried()) return *refusal;
    on_base_ = results::Counterparts(work(), suite_.OnBase().report);
    NoticeFlakyTests();
    if (std::ranges::none_of(files_.all(), &WorkFile::changes_code))
      return notices_.Conclude("the work changes no code, so no test has to fail without it");
    return TryWithoutTheWork();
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
    const SuiteRequest request = suite_.RequestFor(files_.WithCodeOf(trial_.base.commit), kNewTests,
                                                   "trying the work's tests on the base",
                                                   are_all_tests ? written_ : Strings{});
    const auto fails = [&](const SuiteRun& run) {
      return !Judge(run, suite_.OnBase(), "", request.extent()).passes();
    };
    // It is meant to fail, so it is tried alone only where other suites may be the cause.
    const SuiteRun run = suite_.On(request, [&](const SuiteRun& tried) {
      const bool may_collide = tried.report.empty() || trial_.testing.has_seen_collision();
      return !tried.had_company || !may_collide || !fails(tried);
    });
    const Strings needy = TestsThatNeedTheWork(run, fails(run));
    // A build that fails names no test.
    const bool fails_unnamed = fails(run) && (work().empty() || run.report.empty());
    if (needy.empty() && !fails_unnamed) Notice(kNewTests, WhyNoneFails());
    Proof proof = notices_.Conclude(
        needy.empty()
            ? "with the work's tests, the suite fails on the base's code"
            : fmt::format("{} would fail without the work", Counted(needy.size(), "test")));
    proof.tests = needy;
    if (!proof.findings.empty()) proof.log = run.log;
    return proof;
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
    Strings fresh;  // These two never ran, perhaps for another's fault.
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
    const auto file = std::ranges::find(files_.all(), files_.FileOf(work(), test), &WorkFile::path);
    return file != files_.all().end() && file->is_new() && IsListedInBuilds(file->path);
  }

  std::string WhyNoneFails() {
    bool any_ran = work().empty();
    for (std::size_t index = 0; index < on_base_.size() && !any_ran; ++index)
      any_ran = work().tests()[index].outcome == Outcome::kPassed && IsTheWorks(index);
    const std::string files = Summarize(written_);
    if (any_ran) return fmt::format("the tests in {} pass without the work's code too", files);
    return fmt::format("no test fails without the work's code, and none was seen to run in {}",
                       files);
  }

  const Trial& trial_;
  WorkFiles files_;
  Strings written_;
  Suite suite_;
  std::vector<const results::Test*> on_base_;  ///< For each test of the work.
  Notices notices_{kNewTests};
};

}  // namespace

Proof CheckNewTests(const Trial& trial) { return NewTests(trial).Check(); }

}  // namespace bottega::proof
