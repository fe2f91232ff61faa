#include "core/proof/floors/bases_tests.hpp"

#include "core/proof/files/mixes.hpp"
#include "core/proof/files/scripts.hpp"
#include "core/proof/suite/cause.hpp"

namespace bottega::proof {
namespace {

using results::Outcome;

Strings Without(Strings paths, const Strings& others) {
  std::erase_if(paths, [&](const std::string& path) { return Has(others, path); });
  return paths;
}

class BasesTests {
 public:
  BasesTests(const FloorInput& input, const WorkFiles& files, Suite& suite)
      : input_(input),
        files_(files),
        mixes_(input, files),
        suite_(suite),
        base_(suite.OnBase()),
        tests_(files.PathsWhere([&](const WorkFile& file) {
          return file.changes_tests && !mixes_.MovesWithItsCode(file);
        })),
        configuration_(mixes_.ThoseThatGoBack(files.Configuration())) {}

  Breakage Try() {
    if (HasNothingToKeep()) return {};
    if (const auto failed = FailureOf({tests_, configuration_})) return Explain(*failed);
    // A file that may be configuration could also be data, whose old version hides a broken test.
    const Strings uncertain = files_.PathsWhere([&](const WorkFile& file) {
      return file.may_steer && file.after.exists() && Has(configuration_, file.path);
    });
    if (uncertain.empty()) return {};
    const Strings old_tests = files_.PathsWhere(
        [](const WorkFile& file) { return file.changes_tests && !file.is_new(); });
    configuration_ = Without(configuration_, uncertain);
    const auto failed = FailureOf({old_tests, configuration_});
    return failed ? Explain(*failed) : Breakage{};
  }

 private:
  /// True if the base has no test to keep passing: it has none, or its tests did not load.
  bool HasNothingToKeep() {
    if (base_.has(Outcome::kPassed)) return false;
    if (base_.found_no_tests || !base_.report.empty()) return true;
    if (base_.is_green()) return false;
    const auto is_edit = [](const WorkFile& file) {
      return !file.is_new() && (file.changes_tests || file.kind == Kind::kSteering);
    };
    return !suite_.OnWork().report.empty() || std::ranges::none_of(files_.all(), is_edit);
  }

  /// The changed files that bear on the tests in other files.
  Strings Helpers() const {
    return files_.PathsWhere([&](const WorkFile& file) {
      return Has(configuration_, file.path) ||
             (file.kind == Kind::kTest && !IsNamedLikeTest(file.path));
    });
  }

  /// The files for quick_test_cmd to run. Nothing when the whole suite is needed.
  std::optional<Strings> FilesConcerned() const {
    if (input_.settings.quick_test_cmd.empty() || !Helpers().empty()) return std::nullopt;
    return files_.PathsWhere([](const WorkFile& file) {
      return file.changes_tests && !file.is_new() &&
             (file.kind == Kind::kTest || file.after.exists());
    });
  }

  /// Whether these files affect setup_cmd, so that a mix that reverts them needs its own setup.
  bool SteersSetup(const Strings& paths) const {
    const Settings& settings = input_.settings;
    if (settings.setup_cmd.empty() || paths.empty()) return false;
    if (std::ranges::any_of(paths, IsManifest)) return true;
    const CommandFiles behind = FilesBehindSetup(settings.setup_cmd, settings.folder, paths,
                                                 ReaderOf(input_.git(), input_.base_tree));
    return std::ranges::any_of(paths, [&](const std::string& path) { return behind.MayRun(path); });
  }

  /// The failing run of the suite on that mix. Nothing if the suite passes.
  std::optional<SuiteRun> FailureOf(const FromBase& from_base) {
    const std::string tree = mixes_.WorkWith(from_base);
    const std::optional<Strings> concerned = FilesConcerned();
    if (tree == input_.tree || (concerned && concerned->empty())) return std::nullopt;
    SuiteRequest request = suite_.RequestForMix(
        tree, kKeptTests, "trying the base's tests on the work", concerned.value_or(Strings{}));
    // Tests that only grew were all in the clean run. Others could pass on stale setup output.
    request.is_bound_to_origin =
        !suite_.OnWork().setup.empty() &&
        (!Helpers().empty() || !FilesThatLoseWords(files_.TestTexts()).empty());
    if (SteersSetup(from_base.configuration)) request.reuse = Reuse::kNone;
    const auto holds = [&](const SuiteRun& run) {
      return Judge(run, base_, "", request.extent()).passes();
    };
    // A failure in a file that the work changed is to be expected, and gets no second try.
    SuiteRun run = suite_.On(request, [&](const SuiteRun& tried) {
      const bool is_sound = !tried.had_company && !tried.is_stale_for(input_.tree);
      return holds(tried) || (is_sound && (IsExplained(BrokenIn(tried)) || OnlyAGateFails(tried)));
    });
    return holds(run) ? std::nullopt : std::optional(std::move(run));
  }

  Breakage Explain(const SuiteRun& failed) {
    Breakage breakage{.in_changed_files = BrokenIn(failed), .log = failed.log};
    const bool is_explained = IsExplained(breakage.in_changed_files);
    breakage.other_tests = breakage.in_changed_files[""];
    breakage.in_changed_files.erase("");
    if (!is_explained && !OnlyAGateFails(failed)) {
      breakage.suspects = Narrowed(SuspectsOf(failed, breakage.other_tests), failed);
      return breakage;
    }
    // The old tests are accounted for. What else the base runs must pass beside the work's tests.
    const Strings unreported = is_explained ? Strings{} : OldTestsWithoutResults();
    const auto rest = FailureOf({unreported, configuration_});
    if (!rest || IsExplained(BrokenIn(*rest))) return breakage;
    breakage.suspects = unreported;
    std::ranges::copy(configuration_, std::back_inserter(breakage.suspects));
    breakage.log = rest->log;
    return breakage;
  }

  /// The suspects that the first error names, if the suite passes with only those as the work has
  /// them.
  Strings Narrowed(const Strings& suspects, const SuiteRun& failed) {
    const std::string error = CauseInLog(failed.log);
    Strings named = suspects;
    std::erase_if(named, [&](const std::string& path) { return !HasPhrase(error, path); });
    if (named.empty() || named == suspects) return suspects;
    return FailureOf({Without(tests_, named), Without(configuration_, named)}) ? suspects : named;
  }

  static bool IsExplained(const TestsByName& broken) {
    return !broken.empty() && !broken.contains("");
  }

  /// The newly failing tests, by changed file. Those in unchanged files are under "".
  TestsByName BrokenIn(const SuiteRun& run) const {
    const auto on_base = results::Counterparts(run.report, base_.report);
    TestsByName broken;
    for (std::size_t index = 0; const results::Test& test : run.report.tests()) {
      const results::Test* before = on_base[index++];
      const bool is_known = before != nullptr && before->outcome == Outcome::kFailed;
      if (test.outcome != Outcome::kFailed || is_known) continue;
      const std::string path = files_.FileOf(run.report, test);
      const WorkFile* file = files_.Find(path);
      const bool is_only_missing = before == nullptr && file != nullptr && file->is_new();
      broken[is_only_missing ? "" : path].push_back(test.name);
    }
    return broken;
  }

  /// How many tests that passed on the base did not run in `run`.
  int CountMissing(const SuiteRun& run) const {
    const auto there = results::Counterparts(base_.report, run.report);
    int missing = 0;
    for (std::size_t index = 0; const results::Test& test : base_.report.tests()) {
      const results::Test* same = there[index++];
      const bool has_run = same != nullptr && same->outcome != Outcome::kSkipped;
      if (test.outcome == Outcome::kPassed && !has_run) ++missing;
    }
    return missing;
  }

  /// Every old test passes, so the command fails for something else, such as too little coverage.
  bool OnlyAGateFails(const SuiteRun& run) const {
    return base_.has(Outcome::kPassed) && !run.timed_out_after && BrokenIn(run).empty() &&
           CountMissing(run) == 0;
  }

  /// Changed test files that have no test results, and so may be behind an unexplained failure.
  Strings OldTestsWithoutResults() const {
    std::set<std::string> reported;
    for (const results::Test& test : base_.report.tests())
      reported.insert(files_.FileOf(base_.report, test));
    return files_.PathsWhere([&](const WorkFile& file) {
      return file.changes_tests && !file.is_new() && !reported.contains(file.path);
    });
  }

  Strings SuspectsOf(const SuiteRun& run, const Strings& failed) const {
    const bool may_not_build = failed.empty() || CountMissing(run) > 0;
    const Strings helpers = Helpers();
    // Old files first: a new one is seldom what makes the difference.
    Strings old = files_.PathsWhere([&](const WorkFile& file) {
      const bool is_old_test = file.changes_tests && !file.is_new();
      return Has(configuration_, file.path) ||
             (is_old_test && (may_not_build || Has(helpers, file.path)));
    });
    if (!old.empty()) return old;
    return helpers.empty() ? Strings{kKeptTests} : helpers;
  }

  const FloorInput& input_;
  const WorkFiles& files_;
  Mixes mixes_;
  Suite& suite_;
  const SuiteRun& base_;
  Strings tests_;
  Strings configuration_;  ///< The files that are tried as the base has them.
};

}  // namespace

Breakage TryBasesTests(const FloorInput& input, const WorkFiles& files, Suite& suite) {
  return BasesTests(input, files, suite).Try();
}

}  // namespace bottega::proof
