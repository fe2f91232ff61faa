#include "core/proof/suite/base_run.hpp"

#include <fmt/core.h>

#include "core/proof/suite/execution.hpp"
#include "core/proof/suite/run_cache.hpp"

namespace bottega::proof {
namespace {

using results::Outcome;

constexpr const char* kTestingTheBase = "testing the base";

/// Whether the machine is likely to be as it was for that run.
bool IsRecent(const SuiteRun& run, const FloorInput& input) {
  constexpr EpochSeconds kRecentSeconds = 600;
  return input.context.clock.Now() - run.ended_at < kRecentSeconds;
}

}  // namespace

SuiteRequest BaseRun::UsualRequest() const {
  return {input_.base_tree, input_.settings.test_cmd, kBaseTests, kTestingTheBase};
}

SuiteRequest BaseRun::RequestFor(const std::string& tree, const std::string& name,
                                 const std::string& purpose) const {
  SuiteRequest request{tree, input_.settings.test_cmd, name, purpose};
  if (!run_ || request.line.empty()) return request;
  request.asks = !run_->is_unasked;
  if (run_->line == request.line) return request;
  request.line = run_->line;
  request.setup = run_->setup;
  return request;
}

// A person may mend the machine between two commands, so a failure is never carried over.
bool BaseRun::MayStand(const SuiteRun& kept) const {
  const bool is_own = kept.made_by == input_.testing.id() && !kept.cannot_start();
  return kept.is_clean && (kept.is_green() || is_own);
}

const SuiteRun* BaseRun::Kept() {
  if (!run_ && input_.settings.test_cmd.empty()) run_.emplace();
  if (!run_) {
    std::optional<SuiteRun> kept = RunCache(input_, UsualRequest()).Take();
    if (kept && MayStand(*kept)) run_ = std::move(kept);
  }
  return run_ ? &*run_ : nullptr;
}

const SuiteRun& BaseRun::Get() {
  if (Kept() != nullptr) return *run_;
  const RunCache cache(input_, UsualRequest());
  run_ = cache.Take();  // Another thread or command may just have run it.
  if (!run_ || !MayStand(*run_)) cache.Put(run_.emplace(RunAnew()));
  return *run_;
}

const SuiteRun& BaseRun::GetOwn() {
  if (Get().made_by != input_.testing.id()) Replace(RunAnew());
  return *run_;
}

void BaseRun::Replace(SuiteRun run) {
  run_ = std::move(run);
  RunCache(input_, UsualRequest()).Put(*run_);
}

SuiteRun BaseRun::RunAnew() const {
  SuiteRun run = Execute(input_, UsualRequest());
  const bool has_ended = !run.cannot_start() && (!run.timed_out_after || run.had_company);
  // Failures among passes get their second run after the work's.
  const bool is_told_by_test = run.has(Outcome::kPassed) && run.has(Outcome::kFailed);
  if (has_ended && !run.is_green() && !is_told_by_test) run = WithoutAsking(std::move(run));
  return run.report.empty() ? ByOtherGuess(std::move(run)) : std::move(run);
}

// The command may fail only because it was asked for per-test results, or ran beside another suite.
SuiteRun BaseRun::WithoutAsking(SuiteRun first) const {
  SuiteRequest request = UsualRequest();
  request.asks = first.has(Outcome::kPassed);
  if (first.had_company) request.sharing = Sharing::kExclusive;
  SuiteRun second = Execute(input_, request);
  if (!second.is_green()) return first;
  if (!first.had_company) {
    second.MarkFlaky(first);
    return second;
  }
  if (!std::exchange(request.asks, true)) {
    SuiteRun asked = Execute(input_, request);
    if (!asked.is_green()) return second;
    second = std::move(asked);
  }
  input_.testing.company().NoteCollision();
  return second;
}

SuiteRun BaseRun::ByOtherGuess(SuiteRun first) const {
  for (const TestProposal& guess : input_.settings.other_guesses) {
    SuiteRequest request = UsualRequest();
    request.line = guess.test_cmd;
    request.setup = guess.setup_cmd;
    SuiteRun run = Execute(input_, request);
    if (!run.has(Outcome::kPassed)) continue;
    input_.reporter().Warning(
        fmt::format("`{}` gives no results by test, so bottega uses `{}`, which does. To choose "
                    "the command yourself, set \"test_cmd\" in bottega.json",
                    first.line, run.line));
    return run;
  }
  return first;
}

SuiteRun BaseRun::Again(const std::optional<results::Report>& expected) {
  Get();
  SuiteRequest request = RequestFor(input_.base_tree, kBaseTests, kTestingTheBase);
  request.sharing = SharingForFailure(input_);
  request.expected = expected;
  return Execute(input_, request);
}

void BaseRun::RenewAfter(const SuiteRun& work, bool work_is_blamed) {
  const auto is_fit = [&](const SuiteRun& base) {
    if (!base.has(Outcome::kFailed)) return !work_is_blamed || IsRecent(base, input_);
    return base.began_ms >= work.ended_ms &&
           (!base.had_company || input_.testing.company().is_harmless());
  };
  if (input_.settings.test_cmd.empty() || is_fit(Get())) return;
  const RunCache cache(input_, UsualRequest());
  if (std::optional<SuiteRun> kept = cache.Take(); kept && MayStand(*kept) && is_fit(*kept)) {
    run_ = std::move(kept);
    return;
  }
  SuiteRun run = Again();
  if (run.is_green() && !run_->is_green() && run_->had_company && !run.had_company)
    input_.testing.company().NoteCollision();
  if (IsRecent(*run_, input_)) run.KeepSteadyFailures(*run_);
  cache.Put(run_.emplace(std::move(run)));
}

bool BaseRun::PassesWithFailuresExpected() {
  const SuiteRun expecting = Again(Get().Failures());
  SuiteRun base = *run_;
  if (base.Absorb(expecting)) Replace(std::move(base));
  return expecting.exited_well();
}

}  // namespace bottega::proof
