// Delivery by a pull request, which bottega or a person merges.
#include "core/git/base.hpp"
#include "core/git/commits.hpp"
#include "core/git/remote.hpp"
#include "core/landing/delivery.hpp"
#include "core/landing/landed.hpp"
#include "core/landing/taking_feedback.hpp"
#include "core/landing/unproved_target.hpp"
#include "core/markdown/embed.hpp"

namespace bottega {
namespace {

class PullDelivery : public Delivery {
 public:
  PullDelivery(Node& node, DeliveryRules rules) : Delivery(node, std::move(rules), false) {
    node.AddAction(landing::kProposeAction, [this] { return Propose(); }, {"moved", "changed"});
    node.AddAction("take-in", [this] { return TakeIn(); });
    node.AddCondition("fixed", [this] { return CheckFixed(); });
    node.AddCondition(landing::kPullFloor, [this] { return CheckPull(); },
                      {"merged", "moved", "changed", "conflicting", stop::kPullClosed,
                       stop::kRetargeted, stop::kWatchTimeout});
  }

 private:
  sdk::Pull GetPull() const { return forge().GetPull(progress().pull.value().number); }
  bool may_merge() const { return rules().merges() && !is_for_trunk(); }
  bool is_cleared() const { return cleared_ == Head() && may_merge(); }
  bool HaveOthersPushed() const { return LookAtRemote().HaveOthersPushed(LastFetchedTip()); }

  ActionResult Propose() {
    const Shipment shipment = rules().shipment();
    if (shipment.is_rework && WasMerged()) {  // A person merged it as it was before the rework.
      node().Store(PullForgotten{});
      node().Store(FeedbackDropped{});
    }
    if (auto drift = Drift()) return *drift;
    const std::string commit = Head();
    const std::optional<Proposed> known = progress().pull;
    if (known && known->commit == commit && progress().feedback.marks.empty()) return {};

    BranchPull pull(node().session(), shipment.forge, shipment.branch, target(), known);
    if (known && !pull.is_open()) return {};  // The watch step reports a merge or a close.
    // A merged pull request with another head was for older work on a branch of the same name.
    if (!pull.is_merged() || pull.found()->head_commit != commit) {
      rules().follow_trunk();
      Rewrites remote = LookAtRemote();
      if (FollowRewrites(remote, TargetTip())) return {"changed"};
      if (!remote.PushBranch()) return {"moved", "others have pushed to " + shipment.branch};
      const ShipmentText text = rules().text();
      Body body = BodyOf(node(), node().Subject());
      body.opening = text.opening;
      std::erase_if(body.evidence->proofs, [](const auto& proof) {
        return proof.floor == landing::kPullFloor || proof.floor == landing::kBatchFloor;
      });
      AnswerThreads(pull.Ensure({text.title, body, rules().opens_draft, AuthorsRunOf(node())}),
                    commit);
    }
    node().Store(pull.Holding(commit, progress().base_commit));
    return {.reason = fmt::format("pushed {} to {}", git::Abbreviated(commit), pull.found()->url)};
  }

  void AnswerThreads(const sdk::Pull& pull, const std::string& commit) {
    constexpr std::size_t kReplyBytes = 4000;
    if (progress().feedback.threads.empty()) return;
    const auto run = progress().last_runs.find(landing::kFixer);
    const std::string account =
        run == progress().last_runs.end() ? "" : node().MessageOf(run->second, run->first);
    const std::string reply = fmt::format("Answered with {}.\n\n{}", commit,
                                          markdown::Contained(Clipped(account, kReplyBytes)));
    const bool can_resolve = forge().Describe().can_resolve_threads;
    for (const std::string& thread : progress().feedback.threads) {
      try {
        forge().Reply(pull.number, thread, reply, "fix/" + commit);
        if (can_resolve) forge().Resolve(pull.number, thread);
      } catch (const PluginError& error) {
        if (error.status() != BOTTEGA_NOT_FOUND) throw;  // The thread was deleted.
      }
    }
  }

  ActionResult TakeIn() {
    if (NoteUnrecordedConflicts()) return {};
    Rewrites remote = LookAtRemote();
    FollowRewrites(remote, TargetTip());
    const std::optional<std::string> pushed = remote.CommitsToMerge();
    if (!pushed) return {};
    // A forge's "update branch" button merges the target in, so the base may have moved too.
    return MergeIn(*pushed, forge().head_remote() + "/" + branch(),
                   git::NewestBaseIn(git(), *pushed, target(), progress().base_commit));
  }

  // Feedback needs a change: an agent's claim that nothing needs changing is not enough.
  engine::Proof CheckFixed() {
    constexpr std::size_t kAccountBytes = 1000;
    const std::string tree = node().workspace().Current().tree;
    if (!progress().feedback.marks.empty() && tree == progress().pull.value().tree) {
      const std::string account =
          node().MessageOf(progress().last_runs.at(landing::kFixer), landing::kFixer);
      return proof::Refusal("no-change", "nothing was changed for the feedback; the agent said: " +
                                             Clipped(OneLine(account), kAccountBytes));
    }
    return proof::Passed("the work was changed");
  }

  engine::Proof CheckPull() {
    const EpochSeconds now = node().context().clock.Now();
    PullStatus status;
    try {
      status = Read();
    } catch (const PluginError& error) {
      const bool is_away = error.status() == BOTTEGA_UNAVAILABLE && rules().outlasts_outage;
      if (!watch_ || (!is_away && error.status() != BOTTEGA_RATE_LIMITED)) throw;
      status = watch_->Pending(PullOutcome::kForge, error.what(), now);
      if (status.answer() != engine::Answer::kPending) throw;
    }

    const int watched = node().session().SetWatching(node().spec().name, status.until.has_value());
    if (status.until)
      node().LookAgainAt(std::min(now + PollDelay(++looks_, watched), *status.until));
    cleared_ = status.outcome == PullOutcome::kPassed ? Head() : "";
    if (!status.feedback.marks.empty()) {
      FeedbackTaken taken = TakeFeedback(node(), status.feedback);
      for (const auto& [thread, mark] : status.feedback.threads) taken.threads.push_back(thread);
      node().Store(taken);
      WarnOfStrangers(node().reporter(), status.feedback.ignored);
    }
    engine::Proof proof = status.proof();
    if (status.has_no_ci) proof.label = kPassedWithNoCi;
    return proof;
  }

  PullStatus Read() {
    if (!progress().pull) return {PullOutcome::kChanged, "the work needs a new pull request"};
    const sdk::Pull pull = GetPull();
    if (auto fate = FateOf(pull, target())) return *fate;
    if (progress().pull->commit != Head() || HasUncommittedWork())
      return {PullOutcome::kChanged, "the worktree has work that was not pushed"};
    if (may_merge()) return WatchOpen(pull);

    // Check for rewrites, or whoever merges the pull request would bring removed commits back.
    rules().follow_trunk();
    const std::string tip = TargetTip();
    if (LookAtRemote().IsBaseRewritten(tip))
      return {PullOutcome::kMoved, target() + " was rewritten"};
    return ReadPull(forge(), git(), pull,
                    {target(), Head(), progress().answered_marks, [&] { return std::string(tip); },
                     [&] { return HaveOthersPushed(); }});
  }

  PullStatus WatchOpen(const sdk::Pull& pull) {
    const EpochSeconds now = node().context().clock.Now();
    if (!watch_ || watch_->commit() != Head()) {
      watch_.emplace(rules().shipment().rules, forge().Describe(), Head(), now);
      looks_ = 0;
      if (pull.draft && rules().opens_draft) {
        forge().Edit(pull, {.draft = false});
        return WatchOpen(GetPull());
      }
    }
    if (pull.head_commit != Head()) {
      if (HaveOthersPushed()) return MovedByOthers(pull);
      return watch_->Pending(PullOutcome::kForge,
                             "the pull request does not show the last push yet", now);
    }
    if (pull.draft) return watch_->Pending(PullOutcome::kDraft, "someone has made it a draft", now);
    return watch_->Look(forge(), pull, progress().answered_marks, now);
  }

  std::optional<PullStatus> Fate() const override {
    return progress().pull ? FateOf(GetPull(), target()) : std::nullopt;
  }

  Admission Admit() override {
    if (!progress().pull) return {Read().proof()};
    const sdk::Pull pull = GetPull();
    if (const auto fate = FateOf(pull, target())) return {fate->proof()};
    if (is_cleared()) return {.needs_latest_base = pull.needs_latest_base};
    // A pass from an earlier run is stale: someone may have objected since.
    return {QueueOutcome(cleared_ ? "unwatched" : landing::kRestarted,
                         pull.url + " needs another look")};
  }

  bool MayJoin(const StackedCommit& /*below*/) override {
    if (!is_cleared()) return false;
    const sdk::Pull pull = GetPull();
    return !FateOf(pull, target()) && pull.head_commit == Head() && !pull.needs_latest_base;
  }

  std::string CommitOn(const StackedCommit& below, const std::string& tree) override {
    if (git().IsAncestor(below.commit, Head())) return Head();
    return git::SnapshotCommit(git(), tree, {below.commit}, "The batch under test");
  }

  // Reads the pull request again, since someone may have objected after the last poll.
  bool IsClear() override {
    if (!is_cleared()) return false;
    if (watch_) watch_->Prolong(node().context().clock.Now());
    // The forge recomputes mergeability whenever the target moves. No need to wait: git just did.
    if (Has(std::array{PullOutcome::kPassed, PullOutcome::kMergeability}, Read().outcome))
      return true;
    cleared_ = "";
    return false;
  }

  void Deliver(const StackedCommit& /*own*/) override {
    const Shipment shipment = rules().shipment();
    const std::int64_t number = progress().pull.value().number;
    const std::string message = git::SignedOff(git(), CommitMessage());
    forge().Merge({.number = number},
                  {.expected_head = Head(),
                   .expected_base = target(),
                   .method = MergeMethodOn(forge().Describe(), shipment.rules),
                   .title = fmt::format("{} (#{})", rules().text().title, number),
                   .message = message.substr(message.find("\n\n") + 2)});
  }

  ActionResult Land(Batch& batch) override {
    const UnprovedTarget unproved(node().session(), target());
    const bool was_proved = unproved.LastProved(batch.base().commit) == batch.base().commit;
    unproved.Begin(batch.base().commit);
    try {
      batch.Deliver();
      return {};
    } catch (const PluginError& error) {
      if (error.status() != BOTTEGA_CONFLICT) throw;
      if (was_proved) unproved.End();  // Nothing was merged.
      return {"refused", error.what()};
    }
  }

  std::string LandingText() const override {
    return fmt::format("merged {} into {}", progress().pull.value().url, target());
  }

  /// Whether the target was rewritten after the work had landed there, and still has its change.
  bool SurvivedRewrite(const std::string& commit, const std::string& tip) const {
    const std::string& base = progress().base_commit;
    return !git().IsAncestor(base, tip) && HoldsChangeOf(git(), tip, base, commit);
  }

  std::string MissingOnTarget() const override {
    const sdk::Pull pull = GetPull();
    const std::string tip = TipAfterLanding();
    const std::string& commit = progress().pull->commit;
    const bool has_landed = HoldsMergeOf(git(), tip, pull) || HoldsWorkOf(git(), tip, commit) ||
                            SurvivedRewrite(commit, tip);
    return has_landed ? "" : "the merge of " + progress().pull->url;
  }

  bool Retire(const std::optional<std::string>& local) override {
    const sdk::Pull pull = GetPull();
    const auto is_on = [&](const std::string& tip) {
      return HoldsWorkOf(git(), tip, *local) ||
             (HoldsMergeOf(git(), tip, pull) && git().IsAncestor(*local, pull.head_commit)) ||
             SurvivedRewrite(*local, tip);
    };
    if (local && !is_on(TipAfterLanding())) return false;
    git::DeleteRemoteBranch(git(), forge().head_remote(), branch(), pull.head_commit);
    return true;
  }

  std::optional<Watch> watch_;
  int looks_ = 0;
  /// The commit that the last poll found ready to merge, or "". Nothing before this run's first
  /// poll.
  std::optional<std::string> cleared_;
};

}  // namespace

std::unique_ptr<Delivery> Delivery::ByPull(Node& node, DeliveryRules rules) {
  return std::make_unique<PullDelivery>(node, std::move(rules));
}

}  // namespace bottega
