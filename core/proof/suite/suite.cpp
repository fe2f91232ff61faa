#include "core/proof/suite/suite.hpp"

#include <fmt/core.h>

#include "core/proof/suite/background.hpp"
#include "core/proof/suite/execution.hpp"
#include "core/proof/suite/run_cache.hpp"

namespace bottega::proof {
namespace {

using results::Outcome;

/// A setup_cmd that the user wrote may install into a place that both runs would share, and two
/// checkouts cannot share a cache.
bool MayRunBesideBase(const FloorInput& input) {
  const Settings& settings = input.settings;
  const bool has_own_setup = !settings.setup_cmd.empty() && settings.proposed_by.empty();
  return !has_own_setup && settings.caches.value_or(Strings{}).empty() &&
         settings.other_guesses.empty() && settings.test_jobs != 1 &&
         !input.testing.company().collides();
}

/// Whether all that failed are tests which the base lacks.
bool FailsOnlyInNewTests(const SuiteRun& run, const SuiteRun& base) {
  const results::Report failures = run.Failures();
  const auto on_base = results::Counterparts(failures, base.report);
  return !failures.empty() && std::ranges::count(on_base, nullptr) == std::ssize(on_base);
}

}  // namespace

SuiteRequest Suite::WorkRequest() const { return base_.RequestFor(input_.tree, kTests, "testing"); }

const SuiteRun& Suite::Prove() { return work_.emplace(ProveAnew(false)); }

const SuiteRun& Suite::OnWork() { return work_ ? *work_ : work_.emplace(ProveAnew(true)); }

SuiteRun Suite::ProveAnew(bool takes_failure) {
  if (input_.tree == input_.base_tree) {
    SuiteRun run = input_.may_reuse ? OnBase() : base_.GetOwn();
    if (!input_.may_reuse && !run.is_final) base_.Replace(run = Settle(std::move(run)));
    return run;
  }
  if (base_.Kept() == nullptr && MayRunBesideBase(input_)) return Settle(FirstTryBesideBase());
  // After a red base, the failures would need a clean run anyway.
  const bool may_reuse = input_.may_reuse && !OnBase().has(Outcome::kFailed);
  OnBase();
  SuiteRequest request = WorkRequest();
  std::optional<SuiteRun> kept = RunCache(input_, request).Take();
  const bool decides = kept && kept->is_clean && IsOwn(*kept);
  if (kept && (decides || input_.may_reuse)) {
    const bool is_from_now = IsOwn(*kept) && kept->made_by == input_.testing.id();
    kept->is_clean = decides;
    if (!kept->is_final && is_from_now) return Settle(std::move(*kept));
    if (kept->is_final && ((takes_failure && is_from_now) || VerdictOn(*kept).passes()))
      return std::move(*kept);
  }
  if (may_reuse) request.reuse = Reuse::kAny;
  SuiteRun run = Settle(Execute(input_, request));
  const bool failed_just_now = decides && kept->made_by == input_.testing.id();
  if (failed_just_now && VerdictOn(run).passes()) {
    run.MarkFlaky(*kept);
    RunCache(input_, request).Put(run);
  }
  return run;
}

SuiteRun Suite::FirstTryBesideBase() {
  const SuiteRequest usual = WorkRequest();
  std::optional<SuiteRun> run;
  {
    Background base(input_, [](const FloorInput& input) { BaseRun(input).Get(); });
    run = Execute(input_, usual);
    base.Await();
  }
  ran_beside_base_ = true;
  return OnBase().is_unasked ? Execute(input_, WorkRequest()) : std::move(*run);
}

void Suite::RunCleanAhead() {
  OnBase();
  SuiteRequest request = WorkRequest();
  request.name = "clean-tests";
  request.purpose = "testing in a clean checkout";
  const RunCache cache(input_, request);
  if (const auto kept = cache.Take(); kept && kept->is_clean && IsOwn(*kept)) return;
  SuiteRun run = Execute(input_, request);
  run.had_company = true;  // The reviewer may be running the suite too.
  cache.Put(run);
}

SuiteRun Suite::Settle(SuiteRun first) {
  const SuiteRequest request = WorkRequest();
  const auto may_pass = [&](const SuiteRun& run) {
    const Verdict verdict = VerdictOn(run);
    return verdict.passes() || verdict.needs_excuse;
  };
  bool has_renewed_base = false;
  const auto is_acceptable = [&](const SuiteRun& run) {
    const bool is_worth_it = !std::exchange(has_renewed_base, true) || may_pass(run);
    if (is_worth_it && input_.tree != input_.base_tree) base_.RenewAfter(run, !run.is_green());
    return may_pass(run);
  };
  SuiteRun run = std::move(first);
  const bool is_doubtful =
      run.had_reuse ? !run.is_green() || !is_acceptable(run)
                    : !run.cannot_start() && !is_acceptable(run) && input_.tree != input_.base_tree;
  if (is_doubtful) run = SecondTry(request, std::move(run));
  if (run.cannot_start() && !OnBase().cannot_start()) {
    // Whether the work or the machine is at fault shows only on the base as it is just now.
    if (SuiteRun now = base_.Again(); now.cannot_start()) base_.Replace(std::move(now));
  } else if (is_acceptable(run)) {
    EarnExcuse(run);
  }
  run.is_final = true;
  RunCache(input_, request).Put(run);
  return run;
}

SuiteRun Suite::SecondTry(SuiteRequest request, SuiteRun first) {
  request.reuse = Reuse::kNone;
  if (first.had_company) request.sharing = Sharing::kExclusive;
  input_.reporter().Progress(fmt::format(
      "running `{}` once more{}{}", request.line, first.had_company ? ", alone" : "",
      first.had_reuse ? ", in a clean checkout" : ", to see whether its result is steady"));
  SuiteRun second = Execute(input_, request);
  const auto passes = [&](const SuiteRun& run) {
    return VerdictOn(run, request.extent()).passes();
  };
  if (first.had_reuse) return second;
  if (passes(first) || !passes(second))
    return std::move(second.had_company && !first.had_company ? first : second);
  // The base's run cannot have been in the way of a test that it lacks.
  if (first.had_company && !(ran_beside_base_ && FailsOnlyInNewTests(first, OnBase()))) {
    input_.testing.company().NoteCollision();
  } else {
    second.MarkFlaky(first);
  }
  return second;
}

// With the failures expected, the command may go on to tests that neither run had reached.
void Suite::EarnExcuse(SuiteRun& run) {
  constexpr int kMostStages = 3;
  SuiteRequest request = WorkRequest();
  request.name = "expected-failures";
  request.purpose = "testing with the known failures set aside";
  request.reuse = Reuse::kOfOrigin;
  request.origin = run.origin;
  for (int stage = 0; stage < kMostStages && VerdictOn(run).needs_excuse; ++stage) {
    request.expected = run.Failures();
    request.sharing = SharingForFailure(input_);
    const SuiteRun expecting = Execute(input_, request);
    const bool went_further = run.Absorb(expecting);
    if (expecting.exited_well() && expecting.damage.empty()) run.excuse = Excuse::kCertain;
    if (run.excuse == Excuse::kCertain && !went_further) return;
    const bool base_passes = base_.PassesWithFailuresExpected();
    const bool has_new_failures = run.Failures().tests().size() > request.expected->tests().size();
    if (has_new_failures || (run.excuse != Excuse::kCertain && base_passes))
      run.log = expecting.log;
    if (has_new_failures) continue;
    if (run.excuse != Excuse::kCertain && base_passes) run.excuse = Excuse::kRefuted;
    return;
  }
}

SuiteRequest Suite::RequestFor(const std::string& tree, const std::string& name,
                               const std::string& purpose, const Strings& files) {
  OnBase();
  SuiteRequest request = base_.RequestFor(tree, name, purpose);
  request.reuse = Reuse::kAny;
  if (files.empty() || input_.settings.quick_test_cmd.empty()) return request;
  request.line = input_.settings.quick_test_cmd;
  request.files = files;
  return request;
}

SuiteRequest Suite::RequestForMix(const std::string& tree, const std::string& name,
                                  const std::string& purpose, const Strings& files) {
  SuiteRequest request = RequestFor(tree, name, purpose, files);
  request.reuse = Reuse::kOfOrigin;
  request.origin = OnWork().origin;
  if (OnWork().excuse == Excuse::kCertain) request.expected = OnWork().Failures();
  return request;
}

double Suite::TimeoutWithoutTheWork() {
  constexpr double kLeastSeconds = 60;
  constexpr double kTimesAsLong = 10;
  const double usual = std::max(OnWork().seconds(), OnBase().seconds());
  return std::min(input_.settings.test_timeout, std::max(kLeastSeconds, usual * kTimesAsLong));
}

SuiteRun Suite::On(const SuiteRequest& request, const IsSettled& is_settled) {
  if (request.tree == input_.base_tree && !request.files) return OnBase();
  std::optional<SuiteRun> kept = RunCache(input_, request).Take();
  if (kept && IsOwn(*kept) && (kept->is_green() || kept->made_by == input_.testing.id()))
    return std::move(*kept);
  SuiteRun run = Execute(input_, request);
  const bool may_start_if_clean = run.cannot_start() && run.had_reuse;
  if (may_start_if_clean || (!run.cannot_start() && !is_settled(run)))
    run = SecondTry(request, std::move(run));
  RunCache(input_, request).Put(run);
  return run;
}

SuiteRun Suite::RunCheck(const std::string& line, const std::string& name,
                         const std::string& purpose) {
  SuiteRequest request{.tree = input_.tree,
                       .line = line,
                       .name = name,
                       .purpose = purpose,
                       .wants_results = false,
                       .reuse = input_.may_reuse ? Reuse::kAny : Reuse::kOfOrigin,
                       .origin = input_.tree};
  const RunCache cache(input_, request);
  std::optional<SuiteRun> kept = cache.Take();
  if (kept && kept->is_green() && IsOwn(*kept) &&
      (input_.may_reuse || !kept->is_stale_for(input_.tree)))
    return std::move(*kept);
  SuiteRun run = Execute(input_, request);
  request.reuse = Reuse::kNone;
  if (!run.is_green() && run.had_reuse) run = Execute(input_, request);
  cache.Put(run);
  return run;
}

Verdict Suite::VerdictOn(const SuiteRun& run, Extent extent) {
  if (OnBase().has(Outcome::kFailed) && !request_) request_ = input_.request();
  return Judge(run, OnBase(), request_.value_or(""), extent);
}

std::optional<Proof> Suite::NotTried() {
  if (VerdictOn(OnWork()).passes()) return std::nullopt;
  Proof proof = Refusal(kNotTried, "it was not tried, since the suite does not pass");
  proof.log = OnWork().log;
  return proof;
}

Suite::Products Suite::KnownProducts() {
  Products products;
  base_.Kept();
  for (const std::string& tree : std::set{input_.base_tree, input_.tree}) {
    const SuiteRequest request =
        tree == input_.base_tree ? SuiteRequest{tree, input_.settings.test_cmd} : WorkRequest();
    if (const auto kept = RunCache(input_, request).Take()) {
      std::ranges::copy(kept->built, std::back_inserter(products.built));
      std::ranges::copy(kept->ignored, std::back_inserter(products.ignored));
    }
  }
  return products;
}

}  // namespace bottega::proof
