#include "core/proof/suite/suite.hpp"

#include <fmt/core.h>

#include "core/proof/suite/checkout.hpp"
#include "core/proof/suite/collector.hpp"
#include "core/proof/suite/shelf.hpp"
#include "core/system/hash.hpp"
#include "core/system/json_file.hpp"

namespace bottega::proof {
namespace {

using results::Outcome;

void NoteEnding(const Ending& ending, const ShellCommand& command, SuiteRun& run) {
  run.exit_code = ending.exit_code;
  run.log = command.log;
  if (ending.cause == EndCause::kTimedOut) run.timed_out_after = command.timeout_seconds;
}

void MarkFlaky(SuiteRun& run, const SuiteRun& failed) {
  run.is_flaky = true;
  const auto earlier = results::Counterparts(run.report, failed.report);
  for (std::size_t index = 0; const results::Test& test : run.report.tests()) {
    const results::Test* before = earlier[index++];
    if (test.outcome == Outcome::kPassed && before != nullptr &&
        before->outcome == Outcome::kFailed)
      run.flaky_tests.push_back(run.report.NameOf(test));
  }
}

/// A failure is known only if it happened each time.
void KeepOnlySteadyFailures(SuiteRun& run, const SuiteRun& first) {
  const auto earlier = results::Counterparts(run.report, first.report);
  for (std::size_t index = 0; index < earlier.size(); ++index) {
    if (earlier[index] != nullptr && earlier[index]->outcome == Outcome::kPassed)
      run.report.SetOutcome(index, Outcome::kPassed);
  }
}

std::string HashOfEnvironment() {
  Environment variables = CurrentEnvironment();
  UnsetAll(variables, {"_", "OLDPWD", "PWD", "SHLVL"});
  return Sha256(git::NulTerminated(AssignmentsOf(variables)));
}

/// Whether the machine is likely to be as it was for that run.
bool IsRecent(const SuiteRun& run, EpochSeconds now) {
  constexpr EpochSeconds kRecentSeconds = 600;
  return now - run.ended_at < kRecentSeconds && run.environment == HashOfEnvironment();
}

/// A person may mend the machine at any time, and a failure that is wrongly known hides a new one.
bool IsStillTrue(const SuiteRun& base, EpochSeconds now) {
  return base.is_green() || (base.report.Count(Outcome::kPassed) > 0 && IsRecent(base, now));
}

}  // namespace

SuiteRequest Suite::RequestFor(const std::string& tree, const std::string& name,
                               const std::string& purpose, const Strings& files) {
  const Settings& settings = trial_.settings;
  SuiteRequest request{tree, settings.test_cmd, name, purpose};
  request.asks = !OnBase().is_unasked;
  if (files.empty() || settings.quick_test_cmd.empty()) return request;
  request.line = settings.quick_test_cmd;
  request.files = files;
  return request;
}

const SuiteRun& Suite::OnBase() { return base_ ? *base_ : base_.emplace(RunBase(true)); }

SuiteRequest Suite::BaseRequest() const {
  return {trial_.base_tree, trial_.settings.test_cmd, kBaseTests, "testing the base"};
}

SuiteRun Suite::RunBase(bool trusts_other_commands) {
  if (trial_.settings.test_cmd.empty()) return {};
  SuiteRequest request = BaseRequest();
  const Shelf shelf(trial_.testing, KeyOf(request));
  if (auto kept = shelf.Take(trial_.context.clock.Now())) {
    const bool may_stand = trusts_other_commands && IsStillTrue(*kept, trial_.context.clock.Now());
    if (IsOwn(*kept) || may_stand) return std::move(*kept);
  }
  SuiteRun run = Once(request);
  if (!run.is_green() && !run.cannot_start() && (!run.timed_out_after || run.had_company)) {
    // When nothing passed, the asking itself may be what the command cannot stand.
    request.asks = run.had_company || run.report.Count(Outcome::kPassed) > 0;
    SuiteRun second = Once(request, run.had_company ? Sharing::kExclusive : Sharing::kShared);
    if (second.is_green() && run.had_company) trial_.testing.NoteCollision();
    if (second.is_green() && !run.had_company) MarkFlaky(second, run);
    KeepOnlySteadyFailures(second, run);
    if (request.asks || second.is_green()) run = std::move(second);
  }
  shelf.Put(run);
  return run;
}

void Suite::RefreshBase() {
  if (!IsOwn(OnBase()) && !IsRecent(OnBase(), trial_.context.clock.Now())) base_ = RunBase(false);
}

const SuiteRun& Suite::OnWork() {
  if (trial_.tree == trial_.base_tree) return OnBase();
  if (work_) return *work_;
  return work_.emplace(On(RequestFor(trial_.tree, kTests, "testing"),
                          [&](const SuiteRun& run) { return VerdictOn(run).passes(); }));
}

SuiteRun Suite::Prove(const SuiteRequest& request) {
  const auto passes = [&](const SuiteRun& run) {
    return VerdictOn(run, request.extent()).passes();
  };
  if (request.tree == trial_.base_tree && !request.files) return OnBase();
  SuiteRun run;
  {
    const Shelf shelf(trial_.testing, KeyOf(request));
    std::optional<SuiteRun> kept = shelf.Take(trial_.context.clock.Now());
    const bool may_stand = kept && (IsOwn(*kept) || !trial_.tests_anew);
    if (may_stand && passes(*kept)) return std::move(*kept);
    run = Firmly(request, passes);
    if (kept && IsOwn(*kept) && passes(run)) MarkFlaky(run, *kept);
    shelf.Put(run);
  }
  if (run.cannot_start() && !request.files) {
    // Whether the work or the machine is at fault shows only on the base as it is just now.
    SuiteRun now = Once(BaseRequest());
    if (now.cannot_start()) base_ = std::move(now);
  } else if (!passes(run)) {
    RefreshBase();
  }
  return run;
}

SuiteRun Suite::On(const SuiteRequest& request, const IsSettled& is_settled) {
  OnBase();  // Never while another shelf is held.
  const Shelf shelf(trial_.testing, KeyOf(request));
  std::optional<SuiteRun> kept = shelf.Take(trial_.context.clock.Now());
  if (kept && (IsOwn(*kept) || !trial_.tests_anew || request.tree == trial_.base_tree))
    return std::move(*kept);
  SuiteRun run = Firmly(request, is_settled);
  shelf.Put(run);
  return run;
}

SuiteRun Suite::Firmly(const SuiteRequest& request, const IsSettled& is_settled) {
  SuiteRun first = Once(request);
  if (first.cannot_start() || is_settled(first)) return first;
  trial_.reporter().Progress(fmt::format("`{}` did not pass; running it once more{}", request.line,
                                         first.had_company ? ", alone" : ""));
  SuiteRun second = Once(request, first.had_company ? Sharing::kExclusive : Sharing::kShared);
  if (!VerdictOn(second, request.extent()).passes()) return second.had_company ? first : second;
  if (first.had_company) {
    trial_.testing.NoteCollision();
  } else {
    MarkFlaky(second, first);
  }
  return second;
}

Verdict Suite::VerdictOn(const SuiteRun& run, Extent extent) {
  const bool may_matter = OnBase().report.Count(Outcome::kFailed) > 0;
  if (may_matter && !request_) request_ = trial_.request();
  return Judge(run, OnBase(), request_.value_or(""), extent);
}

std::optional<Proof> Suite::NotTried() {
  if (VerdictOn(OnWork()).passes()) return std::nullopt;
  Proof proof = Refusal(kNotTried, "it was not tried, since the suite does not pass");
  proof.log = OnWork().log;
  return proof;
}

SuiteRun Suite::Once(const SuiteRequest& request, Sharing sharing) {
  const Settings& settings = trial_.settings;
  const Turn turn(trial_.testing, settings.test_jobs,
                  trial_.testing.takes_turns() ? Sharing::kExclusive : sharing);
  trial_.reporter().Starting(fmt::format("{}: {}", request.purpose, request.line));
  TestCheckout checkout(trial_, turn);
  checkout.Hold(request.tree);
  SuiteRun run{{.line = request.line,
                .is_unasked = !request.asks,
                .made_by = trial_.testing.id(),
                .environment = HashOfEnvironment()}};
  Ending ending;
  if (checkout.NeedsSetup()) {
    run.log = NewLog("test-setup");
    ending = checkout.SetUp(run.log);
    run.failed_in_setup = checkout.NeedsSetup();
  }
  const EpochSeconds start = trial_.context.clock.Now();
  if (!run.failed_in_setup) ending = RunIn(checkout, request, run);
  checkout.Release();
  RequireOwnEnding(ending);
  run.ended_at = trial_.context.clock.Now();
  run.seconds = run.ended_at - start;
  run.had_company = turn.HasHadCompany();
  return run;
}

Ending Suite::RunIn(TestCheckout& checkout, const SuiteRequest& request, SuiteRun& run) const {
  ShellCommand command = CommandFor(request);
  std::optional<Collector> collector;
  if (request.wants_results) {
    collector.emplace(trial_.context.paths, trial_.settings, trial_.masker, checkout.git(),
                      checkout.results_dir());
    collector->Attach(command, request.asks);
  }
  Ending ending = checkout.Run(command);
  NoteEnding(ending, command, run);
  if (!collector) return ending;
  run.built = checkout.Built();
  try {
    run.report = collector->Finish();
  } catch (const results::Damaged& damaged) {
    run.damage = damaged.what();
  }
  for (const results::Test& test : run.report.tests()) {
    if (test.was_retried) run.flaky_tests.push_back(run.report.NameOf(test));
  }
  run.is_flaky = !run.flaky_tests.empty();
  const bool is_owed = !trial_.settings.test_report.empty() && !request.files;
  if (is_owed && run.report.empty() && run.damage.empty())
    run.damage = fmt::format("`{}` is missing or empty", trial_.settings.test_report);
  return ending;
}

SuiteRun Suite::PassedOrOnce(const SuiteRequest& request) {
  const Shelf shelf(trial_.testing, KeyOf(request));
  std::optional<SuiteRun> kept = shelf.Take(trial_.context.clock.Now());
  if (kept && kept->is_green() && !trial_.tests_anew) return std::move(*kept);
  SuiteRun run = Once(request);
  shelf.Put(run);
  return run;
}

Strings Suite::Built() {
  Strings built;
  for (const std::string& tree : std::set{trial_.base_tree, trial_.tree}) {
    const Shelf shelf(trial_.testing, KeyOf({tree, trial_.settings.test_cmd}));
    if (const auto kept = shelf.Take(trial_.context.clock.Now()))
      std::ranges::copy(kept->built, std::back_inserter(built));
  }
  return built;
}

std::string Suite::KeyOf(const SuiteRequest& request) const {
  const Settings& settings = trial_.settings;
  Strings parts{request.tree,
                request.line,
                request.wants_results ? settings.test_report : "no results",
                settings.folder,
                settings.setup_cmd,
                settings.test_launcher,
                std::to_string(settings.test_timeout),
                Version()};
  std::ranges::copy(request.files.value_or(Strings{}), std::back_inserter(parts));
  return Sha256(git::NulTerminated(parts));
}

ShellCommand Suite::CommandFor(const SuiteRequest& request) const {
  const Settings& settings = trial_.settings;
  ShellCommand command{.line = request.line,
                       .timeout_seconds = request.timeout_seconds > 0 ? request.timeout_seconds
                                                                      : settings.test_timeout,
                       .launcher = settings.test_launcher,
                       .log = NewLog(request.name),
                       .folder = settings.folder};
  for (const fs::path file : request.files.value_or(Strings{})) {
    const std::string path =
        settings.folder.empty() ? file : file.lexically_relative(settings.folder);
    command.arguments.push_back(path.starts_with('-') ? "./" + path : path);  // Or it is an option.
  }
  return command;
}

fs::path Suite::NewLog(const std::string& name) const {
  fs::create_directories(trial_.log_dir);
  fs::path log = trial_.log_dir / (name + ".log");
  for (int n = 2; fs::exists(log); ++n) log = trial_.log_dir / fmt::format("{}-{}.log", name, n);
  return log;
}

}  // namespace bottega::proof
