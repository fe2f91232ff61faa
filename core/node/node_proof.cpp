// What a node gives the floors, and makes of their answers.
#include "core/git/base.hpp"
#include "core/git/remote.hpp"
#include "core/node/node.hpp"
#include "core/proof/floors/tests.hpp"
#include "core/proof/suite/suite.hpp"

namespace bottega {

proof::Trial Node::trial() {
  Workspace& work = workspace();
  if (prospect_ != nullptr) {
    run_.testing().held().Hold(prospect_->work.tree, prospect_->work.commit);
    return {.context = context_,
            .testing = run_.testing(),
            .masker = run_.masker(),
            .settings = settings(),
            .base = {BaseBranch(), prospect_->base.commit},
            .base_tree = prospect_->base.tree,
            .head = prospect_->work.commit,
            .tree = prospect_->work.tree,
            .log_dir = directory_ / "tests",
            .request = [request = prospect_->work.request] { return request; },
            .id = lineage().back()};
  }
  if (!work.IsKept()) run_.testing().held().Hold(work.Current().tree);
  const git::Tip base = NewestBase();
  const Progress& so_far = progress();
  return {.context = context_,
          .testing = run_.testing(),
          .masker = run_.masker(),
          .settings = settings(),
          .base = base,
          .base_tree = work.TreeOf(base.commit),
          .head = work.Current().head,
          .tree = work.Current().tree,
          .log_dir = directory_ / "tests",
          .request = [this] { return Request(); },
          .included = work.included(),
          .delivered = so_far.pull ? so_far.pull->commit : "",
          .unseen_conflicts = so_far.conflicts_were_seen ? Strings{} : so_far.conflicts,
          .was_left_as_it_was = so_far.was_left_as_it_was,
          .edited_submodules = work.edited_submodules(),
          .id = lineage().back(),
          .may_reuse = engine::TakesProvisional(route_, position()),
          .findings = so_far.disclosure.findings,
          .findings_were_seen = so_far.findings_were_seen};
}

git::Tip Node::NewestBase() {
  const std::string branch = BaseBranch();
  const std::string recorded = progress().base_commit;
  const std::string head = workspace().Current().head;
  if (head == recorded) return {branch, recorded};
  std::string& newest = newest_bases_[{head, recorded}];
  if (!newest.empty()) return {branch, newest};
  const git::Git& git = workspace().git();
  // What an agent fetched went with its view.
  if (workspace().has_fetched()) git::FetchBranch(repository(), git::BaseRemote(git), branch);
  newest = git::NewestBaseIn(git, "HEAD", branch, recorded);
  // Work that a person has merged meanwhile is still work.
  if (progress().pull && git.IsAncestor(progress().pull->commit, newest)) newest = recorded;
  return {branch, newest};
}

engine::Proof Node::Check(const std::string& floor) {
  if (clean_run_ && clean_run_->tree() != Subject()) clean_run_.reset();
  engine::Proof proof =
      floors_.contains(floor) ? floors_.at(floor)() : proof::FindFloor(floor)->check(trial());
  proof.floor = floor;
  proof.subject = Subject();
  if (!proof.findings.empty()) proof::AcceptAsPlanned(proof.findings, ApprovedPlan());
  proof::Abridge(proof);
  return proof;
}

engine::Proof Node::CheckOn(const std::string& floor, const Prospect& prospect) {
  prospect_ = &prospect;
  const auto forget = [](Node* node) { node->prospect_ = nullptr; };
  const std::unique_ptr<Node, decltype(forget)> on_exit(this, forget);
  return Check(floor);
}

void Node::StartCleanRun() {
  if (Subject().empty() || run_.testing().company().collides()) return;
  if (clean_run_ && clean_run_->tree() == Subject()) return;
  const auto awaits_it = [](const engine::Proof& proof) {
    return proof.floor == proof::kTests && proof.is_provisional;
  };
  if (std::ranges::none_of(progress().EvidenceAbout(Subject()).proofs, awaits_it)) return;
  const proof::Trial work = trial();
  MarkProductsOfSuite(work);
  clean_run_.emplace(work, [](const proof::Trial& copy) { proof::Suite(copy).RunCleanAhead(); });
}

bool Node::RunsSuite() const {
  const auto runs_suite = [](const engine::Step& step) { return Has(step.floors, proof::kTests); };
  return !settings().test_cmd.empty() && std::ranges::any_of(route_.steps, runs_suite);
}

bool Node::MayStart(const Strings& roles) {
  const std::string& role = roles.front();
  if (Subject().empty() || !RunsSuite()) return true;
  if (route_.TakesVerdictOf(role)) {
    if (!clean_run_) MarkProductsOfSuite(trial());
    return true;
  }
  clean_run_.reset();  // The work was sent back, so its tree is about to change.
  const proof::Trial work = trial();
  if (!progress().last_runs.contains(role)) {
    SetUpBesideBase();
    engine::Proof base = proof::CheckBase(work);
    if (base.answer == engine::Answer::kEscalate &&
        !proof::IsToWriteTestScript(work, Request() + "\n" + ApprovedPlan())) {
      Record(engine::Parked{.stop = {engine::kFloorEscalated, "on the base, " + base.detail,
                                     proof::kFreshCheckoutAdvice}});
      return false;
    }
    if (const auto stop = proof::StopBeforeWork(work); stop && !progress().has_met_red_base) {
      Record(engine::Parked{.stop = *stop});
      return false;
    }
    base.floor = proof::kBaseTests;
    base.subject = work.base_tree;
    proof::Abridge(base);
    if (!base.passes() || !base.tests.empty()) Store(base);
  }
  // Asking what the suite builds would wait for a clean run that is still going on.
  if (!clean_run_) MarkProductsOfSuite(work);
  return true;
}

void Node::MarkProductsOfSuite(const proof::Trial& work) {
  const proof::Suite::Products products = proof::Suite(work).KnownProducts();
  workspace().MarkBuilt(products.built);
  workspace().MarkBuiltBySuite(products.ignored);
}

}  // namespace bottega
