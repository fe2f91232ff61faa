#include "core/proof/floors/bases_tests.hpp"

namespace bottega::proof {
namespace {

using results::Outcome;

std::string RecipesOf(const std::string& makefile) {
  Strings lines = Split(makefile, '\n');
  std::erase_if(lines, [](const std::string& line) { return !line.starts_with('\t'); });
  return Join(lines, "\n");
}

std::size_t CountOfSwallows(std::string_view commands) {
  std::size_t count = 0;
  for (const std::string_view way : {"||", "exit 0", "set +e", "; true", "\t-"}) {
    for (auto at = commands.find(way); at != commands.npos; at = commands.find(way, at + 1))
      ++count;
  }
  return count;
}

class BasesTests {
 public:
  BasesTests(const Trial& trial, const WorkFiles& files, Suite& suite)
      : trial_(trial),
        files_(files),
        suite_(suite),
        base_(suite.OnBase()),
        all_steering_(
            files.PathsWhere([](const auto& file) { return file.kind == Kind::kSteering; })),
        steering_(files.PathsWhere([&](const WorkFile& file) { return GoesBack(file); })) {}

  Breakage Try() {
    const std::string tree = files_.WithBasesTests(steering_);
    const std::optional<Strings> concerned = FilesConcerned();
    if (tree == trial_.tree || (concerned && concerned->empty()) || HasNothingToKeep()) return {};
    const SuiteRequest request = suite_.RequestFor(
        tree, kKeptTests, "trying the base's tests on the work", concerned.value_or(Strings{}));
    const SuiteRun run = RunFirmly(request);
    if (Holds(run, request.extent())) return {};
    Breakage breakage{.in_changed_files = BrokenIn(run), .log = run.log};
    const bool is_explained = IsExplained(breakage.in_changed_files);
    breakage.other_tests = breakage.in_changed_files[""];
    breakage.in_changed_files.erase("");
    if (is_explained) return breakage;
    if (OnlyMissesNewFiles(run, request)) return {};
    breakage.suspects = SuspectsOf(run, breakage.other_tests);
    return breakage;
  }

 private:
  /// Results by test show most of what a steering file does, but nothing of a command that gives
  /// none.
  bool GoesBack(const WorkFile& file) const {
    if (file.kind != Kind::kSteering || base_.report.empty()) return file.kind == Kind::kSteering;
    const bool is_makefile = IsMakefile(file.path);
    if (file.is_new() || (!is_makefile && !Has(Kinds(trial_.settings).TestScripts(), file.path)))
      return false;
    Versions text{git::BytesOf(trial_.git(), file.before), git::BytesOf(trial_.git(), file.after)};
    if (is_makefile) text = {RecipesOf(text.before), RecipesOf(text.after)};
    return CountOfSwallows(text.after) > CountOfSwallows(text.before) ||
           !FilesThatLoseWords({{file.path, text}}).empty();
  }

  /// As in a project that gets its first tests.
  bool HasNothingToKeep() {
    if (base_.is_green() || !base_.report.empty()) return false;
    const auto is_edit = [](const WorkFile& file) {
      return !file.is_new() && (file.changes_tests || file.kind == Kind::kSteering);
    };
    return !suite_.OnWork().report.empty() || std::ranges::none_of(files_.all(), is_edit);
  }

  /// The changed files that bear on the tests in other files.
  Strings Helpers() const {
    return files_.PathsWhere([&](const WorkFile& file) {
      return Has(steering_, file.path) || (file.kind == Kind::kTest && !IsNamedLikeTest(file.path));
    });
  }

  /// For quick_test_cmd. Nothing when only the whole suite can tell.
  std::optional<Strings> FilesConcerned() const {
    if (trial_.settings.quick_test_cmd.empty() || !Helpers().empty()) return std::nullopt;
    return files_.PathsWhere([](const WorkFile& file) {
      return file.changes_tests && !file.is_new() &&
             (file.kind == Kind::kTest || file.after.exists());
    });
  }

  bool Holds(const SuiteRun& run, Extent extent) const {
    return Judge(run, base_, "", extent).passes();
  }

  static bool IsExplained(const TestsByName& broken) {
    return !broken.empty() && !broken.contains("");
  }

  /// A failure in a file that the work changed is to be expected, and gets no second try.
  SuiteRun RunFirmly(const SuiteRequest& request) {
    return suite_.On(request, [&](const SuiteRun& run) {
      return Holds(run, request.extent()) || (!run.had_company && IsExplained(BrokenIn(run)));
    });
  }

  /// Under "" are those whose file the work did not change.
  TestsByName BrokenIn(const SuiteRun& run) const {
    const auto on_base = results::Counterparts(run.report, base_.report);
    TestsByName broken;
    for (std::size_t index = 0; const results::Test& test : run.report.tests()) {
      const results::Test* before = on_base[index++];
      const bool is_known = before != nullptr && before->outcome == Outcome::kFailed;
      if (test.outcome != Outcome::kFailed || is_known) continue;
      const std::string path = files_.FileOf(run.report, test);
      const auto file = std::ranges::find(files_.all(), path, &WorkFile::path);
      const bool is_only_missing =
          before == nullptr && file != files_.all().end() && file->is_new();
      broken[is_only_missing ? "" : path].push_back(test.name);
    }
    return broken;
  }

  /// How many tests that passed on the base did not in `run`, and how many of those never ran.
  std::pair<int, int> MissesOf(const SuiteRun& run) const {
    const auto there = results::Counterparts(base_.report, run.report);
    std::pair<int, int> misses;
    for (std::size_t index = 0; const results::Test& test : base_.report.tests()) {
      const results::Test* same = there[index++];
      if (test.outcome != Outcome::kPassed) continue;
      if (same == nullptr || same->outcome != Outcome::kPassed) ++misses.first;
      if (same == nullptr) ++misses.second;
    }
    return misses;
  }

  /// The work's steering files may ask for test files that the base lacks.
  bool OnlyMissesNewFiles(const SuiteRun& run, SuiteRequest request) {
    const auto is_new_test = [](const WorkFile& file) {
      return file.kind == Kind::kTest && file.is_new();
    };
    if (steering_ == all_steering_ || std::ranges::none_of(files_.all(), is_new_test)) return false;
    const auto [not_passed, not_run] = MissesOf(run);
    if (not_passed > not_run) return false;
    if (not_passed == 0 && steering_.empty()) return true;
    request.tree = files_.WithBasesTests(all_steering_);
    return Holds(RunFirmly(request), request.extent());
  }

  Strings SuspectsOf(const SuiteRun& run, const Strings& failed) const {
    const bool may_not_build = failed.empty() || MissesOf(run).second > 0;
    const Strings helpers = Helpers();
    // Old files first: a new one is seldom what makes the difference.
    Strings old = files_.PathsWhere([&](const WorkFile& file) {
      return !file.is_new() && (Has(helpers, file.path) || (file.changes_tests && may_not_build));
    });
    if (!old.empty()) return old;
    return helpers.empty() ? Strings{kKeptTests} : helpers;
  }

  const Trial& trial_;
  const WorkFiles& files_;
  Suite& suite_;
  const SuiteRun& base_;
  Strings all_steering_;
  Strings steering_;  ///< Those that are tried as the base has them.
};

}  // namespace

Breakage TryBasesTests(const Trial& trial, const WorkFiles& files, Suite& suite) {
  return BasesTests(trial, files, suite).Try();
}

}  // namespace bottega::proof
