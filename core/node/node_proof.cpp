// How a node builds the input of its checks, and records their results.
#include "core/git/base.hpp"
#include "core/git/remote.hpp"
#include "core/node/node.hpp"
#include "core/proof/floors/tests.hpp"
#include "core/proof/suite/suite.hpp"

namespace bottega {

proof::FloorInput Node::InputOn(const git::Tip& base, const std::string& head,
                                const std::string& tree) {
  return {.context = context_,
          .testing = session_.testing(),
          .masker = session_.masker(),
          .settings = settings(),
          .base = base,
          .head = head,
          .tree = tree,
          .log_dir = directory() / "tests",
          .id = spec_.lineage.back()};
}

proof::FloorInput Node::InputOfFloors() {
  home_.UpdateWorktree();
  Workspace& work = workspace();
  if (!work.IsKept()) session_.testing().held().Hold(work.Current().tree);
  const git::Tip base = NewestBase();
  proof::FloorInput input = InputOn(base, work.Current().head, work.Current().tree);
  const Progress& so_far = progress();
  input.base_tree = work.TreeOf(base.commit);
  input.included = work.included();
  if (so_far.pull) input.delivered = so_far.pull->commit;
  if (!so_far.conflicts_were_seen) input.unseen_conflicts = so_far.conflicts;
  input.was_left_as_it_was = so_far.was_left_as_it_was;
  input.edited_submodules = work.edited_submodules();
  input.may_reuse = engine::TakesProvisional(route_, position());
  input.findings = so_far.disclosure.findings;
  input.findings_were_seen = so_far.findings_were_seen;
  requirements_.CompleteInput(input);
  return input;
}

git::Tip Node::NewestBase() {
  const std::string branch = BaseBranch();
  const std::string recorded = progress().base_commit;
  const std::string head = workspace().Current().head;
  if (head == recorded) return {branch, recorded};
  std::string& newest = newest_bases_[{head, recorded}];
  if (!newest.empty()) return {branch, newest};
  const git::Git& git = workspace().git();
  // An agent's fetch is lost with its view of git, so it is repeated here.
  if (workspace().has_fetched()) git::FetchBranch(repository(), git::BaseRemote(git), branch);
  newest = git::NewestBaseIn(git, "HEAD", branch, recorded);
  // If a person has merged the pull request, keep the old base, or the change would look empty.
  if (progress().pull && git.IsAncestor(progress().pull->commit, newest)) newest = recorded;
  return {branch, newest};
}

engine::Proof Node::Check(const std::string& floor) {
  if (clean_run_ && clean_run_->tree() != Subject()) clean_run_.reset();
  if (conditions_.contains(floor)) return Stamped(conditions_.at(floor)(), floor);
  const proof::FloorInput input = InputOfFloors();
  // Evidence comes first, and may leave out a floor that has to wait for the reviewer.
  measuring_.Before(floor, Has(step().evidence, floor) ? step().evidence : step().floors, input);
  return CheckWith(floor, input);
}

engine::Proof Node::CheckOn(const std::string& floor, const MergedWork& merged) {
  const auto& [base, work] = merged;
  session_.testing().held().Hold(work.tree, work.commit);
  proof::FloorInput input = InputOn({BaseBranch(), base.commit}, work.commit, work.tree);
  input.base_tree = base.tree;
  requirements_.CompleteInput(input);
  input.request = [request = work.request] { return request; };
  return CheckWith(floor, input);
}

engine::Proof Node::CheckWith(const std::string& floor, const proof::FloorInput& input) {
  engine::Proof proof =
      floors_.contains(floor) ? floors_.at(floor)(input) : proof::FindFloor(floor)->check(input);
  if (!proof.findings.empty()) proof::AcceptAsPlanned(proof.findings, input.plan());
  return Stamped(std::move(proof), floor);
}

engine::Proof Node::Stamped(engine::Proof proof, const std::string& floor) {
  proof.floor = floor;
  proof.subject = Subject();
  proof::Abridge(proof);
  return proof;
}

void Node::StartCleanRun() {
  if (Subject().empty() || session_.testing().company().collides()) return;
  if (clean_run_ && clean_run_->tree() == Subject()) return;
  const auto awaits_it = [](const engine::Proof& proof) {
    return proof.floor == proof::kTests && proof.is_provisional;
  };
  if (std::ranges::none_of(progress().EvidenceAbout(Subject()).proofs, awaits_it)) return;
  const proof::FloorInput work = InputOfFloors();
  MarkProductsOfSuite(work);
  clean_run_.emplace(work,
                     [](const proof::FloorInput& copy) { proof::Suite(copy).RunCleanAhead(); });
}

bool Node::RunsSuite() const {
  const auto runs_suite = [](const engine::Step& step) { return Has(step.floors, proof::kTests); };
  return !settings().test_cmd.empty() && std::ranges::any_of(route_.steps, runs_suite);
}

bool Node::MayStart(const Strings& roles) {
  const std::string& role = roles.front();
  if (step().subject != engine::Subject::kWorktree || !RunsSuite()) return true;
  if (route_.TakesVerdictOf(role)) {
    if (!clean_run_) MarkProductsOfSuite(InputOfFloors());
    return true;
  }
  clean_run_.reset();  // The work was sent back, so its tree is about to change.
  const proof::FloorInput work = InputOfFloors();
  if (!progress().last_runs.contains(role)) {
    SetUpBesideBase();
    engine::Proof base = proof::CheckBase(work);
    if (base.answer == engine::Answer::kEscalate &&
        !proof::IsToWriteTestScript(work, work.request() + "\n" + work.plan())) {
      Record(engine::Parked{.stop = {stop::kFloorEscalated, "on the base, " + base.detail,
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

void Node::MarkProductsOfSuite(const proof::FloorInput& work) {
  const proof::Suite::Products products = proof::Suite(work).KnownProducts();
  workspace().MarkBuilt(products.built);
  workspace().MarkBuiltBySuite(products.ignored);
}

}  // namespace bottega
