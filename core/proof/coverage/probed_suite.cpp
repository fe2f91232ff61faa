#include "core/proof/coverage/probed_suite.hpp"

#include "core/git/commits.hpp"
#include "core/proof/coverage/stages.hpp"
#include "core/proof/suite/execution.hpp"
#include "core/proof/suite/run_cache.hpp"

namespace bottega::proof {
namespace {

using results::Outcome;

/// Nothing unless the changed test files hold some of the suite's tests, and not all.
std::optional<Selection> ChangedTestsIn(const results::Report& report, const WorkFiles& files) {
  Selection selection{files.PathsWhere([](const WorkFile& file) {
    return file.kind == Kind::kTest && file.after.is_file() && IsNamedLikeTest(file.path);
  })};
  if (selection.files.empty()) return std::nullopt;
  for (const results::Test& test : report.tests()) {
    if (Has(selection.files, files.FileOf(report, test))) selection.tests.Copy(report, test);
  }
  const std::size_t count = selection.tests.tests().size();
  if (count == 0 || count == report.tests().size()) return std::nullopt;
  return selection;
}

}  // namespace

bool HasSameResults(const SuiteRun& probed, const SuiteRun& plain, Extent extent) {
  if (probed.timed_out_after || !probed.obstacle.empty() || !probed.damage.empty()) return false;
  if (plain.report.empty()) return probed.exit_code == plain.exit_code;
  // With results by test the exit code does not count, since a coverage gate sees the probes too.
  if (!probed.FailuresBeyond(plain).empty()) return false;
  const int least = extent == Extent::kWholeSuite ? plain.report.Count(Outcome::kPassed) : 1;
  return probed.report.Count(Outcome::kPassed) >= least;
}

ProbedSuite::ProbedSuite(const FloorInput& input, Suite& suite, const WorkFiles& files,
                         const ChangedCode& code)
    : input_(input), suite_(suite), code_(code), plan_(input, files, code) {
  RunChangedTests(files);
  if (MissesAny(true)) AllTestsTolerateProbes();
  // What an earlier setup or build left may be why a probe did not run, or a test failed.
  const bool is_doubtful = of_all_tests_ ? MissesAny(false) : MissesAny(true);
  if (!is_doubtful || !was_stale_) return;
  SuiteRequest request = RequestForAllTests();
  request.reuse = Reuse::kNone;
  of_all_tests_ = Try(request);
}

SuiteRequest ProbedSuite::RequestForAllTests() const {
  SuiteRequest request = suite_.RequestForMix(input_.tree, kReach, "measuring what the tests run");
  request.reuse = Reuse::kAny;
  request.instrumentation = plan_.ToInstrumentation();
  request.timeout_seconds = suite_.TimeoutWithoutTheWork();
  request.line = staged_line_.value_or(request.line);
  return request;
}

void ProbedSuite::RunChangedTests(const WorkFiles& files) {
  // A shorter suite spends most of its time starting.
  constexpr double kLeastSeconds = 2;
  const SuiteRun& work = suite_.OnWork();
  if (work.seconds() < kLeastSeconds || work.has(Outcome::kFailed)) return;
  SuiteRequest request = RequestForAllTests();
  request.selection = ChangedTestsIn(work.report, files);
  if (!request.selection) return;
  if (!input_.settings.quick_test_cmd.empty()) {
    request.line = input_.settings.quick_test_cmd;
    request.files = request.selection->files;
  }
  std::optional<ProbedRun> probed = Try(request);
  // A runner may ignore the selection.
  const bool ran_all =
      probed && !Has(results::Counterparts(work.report, probed->run.report), nullptr);
  (ran_all ? of_all_tests_ : of_changed_tests_) = std::move(probed);
}

bool ProbedSuite::AllTestsTolerateProbes() {
  if (!of_all_tests_ && !std::exchange(has_tried_all_tests_, true))
    of_all_tests_ = Try(RequestForAllTests());
  return of_all_tests_.has_value();
}

std::optional<ProbedRun> ProbedSuite::Try(SuiteRequest request) {
  const SuiteRun& work = suite_.OnWork();
  const Extent extent = request.selection ? Extent::kSomeFiles : Extent::kWholeSuite;
  SuiteRun run = Run(request);
  if (HasSameResults(run, work, extent)) return ProbedRun{std::move(request), std::move(run)};
  // Only results by test can show that the tests went well although some stage failed.
  if (staged_line_ || request.files || work.report.empty() || run.exit_code == 0 ||
      run.timed_out_after || run.has(Outcome::kFailed))
    return std::nullopt;
  const fs::path package = fs::path(input_.settings.folder) / "package.json";
  staged_line_ =
      WithEveryStageRun(request.line, git::FileIn(input_.git(), input_.tree, package).value_or(""));
  if (!staged_line_) return std::nullopt;
  request.line = *staged_line_;
  return Try(std::move(request));
}

SuiteRun ProbedSuite::Run(const SuiteRequest& request) {
  const RunCache cache(input_, request);
  std::optional<SuiteRun> run = cache.Take();
  if (!run || run->made_for != input_.owner()) {
    // A failure beside another suite would leave the change unmeasured, which favours it.
    SuiteRequest careful = request;
    careful.sharing = SharingForFailure(input_);
    cache.Put(run.emplace(Execute(input_, careful)));
  }
  log_ = run->log;
  was_stale_ = run->is_stale_for(request.subject());
  return std::move(*run);
}

bool ProbedSuite::Ran(const ChangedStatement& statement) const {
  return (of_changed_tests_ && of_changed_tests_->run.ran_probe(statement.probe)) ||
         (of_all_tests_ && of_all_tests_->run.ran_probe(statement.probe));
}

bool ProbedSuite::MissesAny(bool counts_exempt) const {
  return std::ranges::any_of(code_.files, [&](const CodeFile& file) {
    return std::ranges::any_of(file.changed, [&](const ChangedStatement& one) {
      const bool is_exempt =
          one.is_moved || file.StatementOf(one).exemption != source::Exemption::kNone;
      return !Ran(one) && (counts_exempt || !is_exempt);
    });
  });
}

std::string ProbedSuite::WhyNotMeasured(const CodeFile& file) const {
  if (!MissesAny(true)) return {};
  if (!of_all_tests_)
    return "the tests give other results when bottega adds its probes to the code";
  // If a build was among the stages that failed, the tests may have run an old copy of the file.
  const bool has_recorded = staged_line_ ? plan_.RecordedIn(of_all_tests_->run, file)
                                         : plan_.RecordedInFamilyOf(of_all_tests_->run, file);
  if (has_recorded) return {};
  return "either the tests run no code in this language, or they run it where it cannot be watched";
}

}  // namespace bottega::proof
