#include "core/campaign/node.hpp"

#include <fmt/core.h>

#include "core/campaign/actions.hpp"
#include "core/campaign/branches.hpp"
#include "core/campaign/briefing.hpp"
#include "core/campaign/discovery.hpp"
#include "core/campaign/floors.hpp"
#include "core/campaign/integration.hpp"
#include "core/campaign/rewritten_trunk.hpp"
#include "core/campaign/settings.hpp"
#include "core/campaign/status.hpp"
#include "core/git/base.hpp"
#include "core/git/remote.hpp"
#include "core/landing/commit.hpp"
#include "core/markdown/embed.hpp"

namespace bottega::campaign {
namespace {

/// Whether the event must be saved at once, so that a run after a crash looks for its effect.
bool PrecedesEffect(const NodeEvent& event) {
  return std::holds_alternative<engine::WorkStarted>(event) ||
         std::holds_alternative<Proposed>(event) || std::holds_alternative<Pushed>(event);
}

std::string RequestOf(const Entry& entry) { return entry.issue.title + "\n\n" + entry.issue.body; }

}  // namespace

std::string LabelOf(const Entry& entry) {
  constexpr std::size_t kTitleBytes = 40;
  return entry.id() + " " + Clipped(OneLine(entry.issue.title), kTitleBytes);
}

Lineage LineageOf(const Forest& forest, const Entry& entry, const fs::path& nodes_dir) {
  Lineage lineage{nodes_dir / NameOfNode(entry.id())};
  for (const Entry* above : forest.Ancestors(entry))
    lineage.push_back(nodes_dir / NameOfNode(above->id()));
  return lineage;
}

CampaignNode::CampaignNode(Board& board, LockedEntry entry)
    : board_(board),
      entry_(std::move(entry)),
      mode_(board.FreshModeOf(*entry_)),
      is_campaign_(board.RouteOf(*entry_) == RouteKind::kRoot),
      first_step_(record().step()),
      followed_(route_kind()),
      node_(board.session(), Spec(), *this, *this),
      worktree_(*this) {
  bookkeeping().branch = RemoteBranchOf(*entry_);
  AddActions(*this);
  AddFloors(*this);
  is_campaign_ ? AddIntegration(*this) : AddLanding();
  FollowRoute();
}

NodeSpec CampaignNode::Spec() const {
  const fs::path nodes_dir = board_.files().directory();
  return {.name = "#" + entry_->id(),
          .label = LabelOf(*entry_),
          .lineage = board_.Read(LineageOf, *entry_, nodes_dir),
          .base_branch = board_.TargetOf(mode_),
          .folder = board_.session().folder(),
          .lock = &entry_.lock(),
          .authors = {board_.manifest().CodeStep()}};
}

void CampaignNode::AddLanding() {
  const auto merges = [this] {
    return board_.FreshModeOf(*entry_).autonomy == Autonomy::kUnattended &&
           board_.session().settings().auto_merge.enabled;
  };
  delivery_ = (mode_.delivery == DeliveryMode::kDirect ? Delivery::ByPush : Delivery::ByPull)(
      node_, {.shipment = [this] { return shipment(); },
              .text = [this] { return TextToShip(); },
              .merges = merges,
              .follow_trunk = [this] { RequireNoRemovedTrunk(board_, *entry_, target()); },
              .vacate = [this] { worktree_.Vacate(); }});
}

void CampaignNode::FollowRoute() {
  followed_ = route_kind();
  const Paths& paths = board_.context().paths;
  Shape shape{.route = followed_,
              .splits_by_ruling = record().entry_route == EntryRoute::kTask,
              .has_tests = !board_.session().settings().test_cmd.empty()};
  if (followed_ == RouteKind::kLeaf)
    shape.tail = LoadRoute(paths, mode_.delivery == DeliveryMode::kDirect ? "direct" : "landing");
  if (followed_ == RouteKind::kRoot && is_deep()) shape.tail = LoadRoute(paths, "integration");
  node_.Follow(Compile(board_.manifest(), std::move(shape)), {}, board_.manifest().routes.compound);
}

bool CampaignNode::is_deep() const {
  return target() != board_.trunk() && !git::IsTrunk(board_.trunks(), target());
}

bool CampaignNode::holds_code() const {
  return route_kind() == RouteKind::kLeaf && board_.manifest().HoldsCodeAt(record().step());
}

void CampaignNode::Reconcile() {
  if (position().finished) return;
  if (record().settings.empty() && IsRoot(board_, *entry_))
    bookkeeping().settings = ProvingSettingsOf(board_);
  const bool is_direct = mode_.delivery == DeliveryMode::kDirect;

  const bool is_held_up = (position().parked && !record().rejected) || entry_->issue.closed;
  const std::string landed = engine::StepAt(record().step(), landing::kLandedStep);
  if (is_held_up && holds_code() && !node_.step().is_final && route().Find(landed) != nullptr &&
      delivery_->WasMerged()) {
    Store(engine::Resumed{.step = landed});
  }
  if (LiftsByItself(position().stop())) Store(engine::Resumed{});
  if (position().parked || node_.step().is_final) return;

  if (is_direct && !record().is_container() && !is_deep()) {
    const std::string detail = fmt::format(
        "direct delivery would push onto {}, and bottega never moves the trunk", target());
    reporter().Warning(detail);
    return Store(engine::Parked{.stop = {stop::kDirectOntoTrunk, detail}});
  }
  if (IsOnFormerRoute()) Store(engine::Resumed{.step = record().step()});
  if (!progress().base_commit.empty() && record().cut_from != target()) worktree_.SetWorkAside();
  if (holds_code()) worktree_.RestartIfWorkIsLost();
  if (!entry_->issue.closed) TakeInOthersWork();
}

void CampaignNode::TakeInOthersWork() {
  const bool is_cut = !progress().base_commit.empty() && position().unfinished.empty();
  if (record().takes_in_target && is_cut && !record().is_container() &&
      worktree_.FreshTip() != progress().base_commit) {
    if (holds_code()) {
      node_.SetUp();
      delivery_->TakeInTarget();
    } else {
      worktree_.SetWorkAside();
    }
    const bool is_landing = !engine::PartOf(position().step).empty();
    if (!progress().conflicts_were_seen && !is_landing)
      Store(engine::Resumed{.step = node_.spec().authors.front()});
  }
  bookkeeping().takes_in_target = false;

  const std::string& trunk = record().merges_in;
  if (trunk.empty() || !holds_code() || !progress().last_runs.empty() ||
      !progress().conflicts.empty())
    return;
  worktree_.TipOf(board_.trunk());  // Fetches the commit, which this clone may lack.
  node_.SetUp();                    // The merge's hooks may need the setup.
  if (!IsMerging(node_.workspace()))
    MergeInto(node_.workspace(), trunk, fmt::format("Merge {} into {}", board_.trunk(), target()));
  RecordMerge(node_, trunk, progress().base_commit);
}

bool CampaignNode::IsPullMerged() {
  return progress().pull &&
         board_.forge().GetPull(progress().pull->number).state == sdk::PullState::kMerged;
}

bool CampaignNode::HasLanded() {
  return !record().rejected && (delivery_ ? delivery_->WasMerged() : IsPullMerged());
}

bool CampaignNode::is_at_final_review() const {
  return record().is_container() && engine::PartOf(position().step) == kFinalReviewStep;
}

Strings CampaignNode::RecordedNotesAbove() const {
  return board_.Read([&](const Forest& forest) {
    Strings notes;
    for (const Entry* above : forest.Ancestors(*entry_)) {
      const Strings& more = above->record.progress.notes;
      notes.insert(notes.begin(), more.begin(), more.end());
    }
    return notes;
  });
}

bool CampaignNode::IsOnFormerRoute() const {
  if (engine::PartOf(position().step).empty()) return false;
  const engine::Step* part = route().Find(position().step);
  return part == nullptr || (part->lane && mode_.delivery == DeliveryMode::kPr && !progress().pull);
}

TurnEnd CampaignNode::Turn(const std::string& lane) {
  mode_.autonomy = board_.FreshModeOf(*entry_).autonomy;
  node_.KeepToStage(mode_.autonomy == Autonomy::kStep ? first_step_ : "");
  TurnEnd end;
  if (!entry_->issue.closed || node_.step().is_final) end = node_.TakeTurn(lane);
  if (end.is_at_gate) bookkeeping().at_gate = true;
  if (position().finished) Close();
  Save();
  return has_had_its_step() ? TurnEnd{} : end;
}

void CampaignNode::Close() {
  if (holds_code() && IsRoot(board_, *entry_) && !entry_->issue.closed)
    bookkeeping().is_owed_to_trunk = is_deep();
  if (!holds_code()) worktree_.SetWorkAside();
  // Save before closing the issue, so that a crash cannot make it look closed by hand.
  Save();
  if (entry_->issue.closed) return;
  Save({.closed = true});
  reporter().Progress("closed");
}

bool CampaignNode::has_had_its_step() const {
  return mode_.autonomy == Autonomy::kStep && record().step() != first_step_;
}

void CampaignNode::Store(const NodeEvent& event) {
  if (const auto* taken = std::get_if<FeedbackTaken>(&event))
    board_.tracker().PutDocument(entry_->id(), kFeedbackDocument, taken->text);
  const auto* finished = std::get_if<engine::WorkFinished>(&event);
  if (finished != nullptr && finished->run != 0)
    FileQueuedDiscoveries(board_, entry_->id(), node_.RunDir(finished->run, finished->worker));
  const auto* proof = std::get_if<engine::Proof>(&event);
  if (proof != nullptr && proof->floor == landing::kLandedFloor && proof->passes())
    bookkeeping().landed_in = git::LastFetched(repository().git(), target()).value_or("");
  entry_.Apply(event);
  if (route_kind() != followed_) FollowRoute();
  if (PrecedesEffect(event)) Save();
}

std::optional<std::string> CampaignNode::ProfileOf(const std::string& worker) {
  const auto& steps = board_.manifest().steps;
  if (!steps.contains(worker) || is_at_final_review()) return std::nullopt;
  return board_.session().config().ProfileFor(steps.at(worker).role);
}

Briefing CampaignNode::Brief(const std::string& role) { return BriefingFor(*this, role); }

void CampaignNode::TakeProduct(const Receipt& receipt, const fs::path& run_dir,
                               engine::WorkFinished& finished) {
  if (!receipt.failure) KeepProduct(*this, run_dir, finished);
}

void CampaignNode::CompleteInput(proof::FloorInput& input) {
  input.request = [request = RequestOf(*entry_)] { return request; };
  input.plan = [this] { return ApprovedPlan(); };
  if (!record().is_container()) return;
  // A container's work is all that its children landed, so compare it with the trunk.
  const git::Git& git = repository().git();
  input.base.commit =
      git.MergeBase(worktree_.TipOf(board_.trunk()), input.head).value_or(input.base.commit);
  input.base_tree = git.TreeOf(input.base.commit);
}

std::string CampaignNode::ApprovedPlan() {
  const bool needs_person = node_.settings().accept == Acceptor::kPerson;
  const auto& steps = board_.manifest().steps;
  std::string plan;
  for (const auto& [name, text] : board_.DocumentsOf(entry_->id())) {
    const bool was_gated = !steps.contains(name) || steps.at(name).gate;
    if (was_gated || !needs_person) plan += markdown::Contained(text) + "\n\n# End\n\n";
  }
  return plan;
}

std::string CampaignNode::Document(const std::string& name) const {
  return board_.tracker().DocumentsOf(entry_->id())[name];
}

Shipment CampaignNode::shipment() {
  return {.forge = board_.forge(),
          .branch = record().branch,
          .trunks = board_.trunks(),
          .rules = board_.session().settings().auto_merge,
          .request = RequestOf(*entry_),
          .second_parent = record().merges_in,
          .is_rework = record().rejected,
          .is_withdrawn = entry_->issue.closed};
}

ShipmentText CampaignNode::TextToShip() const {
  const std::string issue = board_.tracker().ReferenceTo(entry_->issue);
  // Clip the description: a forge cuts a long body at its end, where the evidence is.
  constexpr std::size_t kDescriptionBytes = 9000;
  const std::string description =
      Clipped(board_.session().masker().Mask(entry_->issue.body), kDescriptionBytes);
  return {.title = board_.session().PlainTextForForge(
              CommitSubject(board_.session().settings(), entry_->issue.title, entry_->id())),
          .issue = issue,
          .opening = board_.session().ForForge(
              fmt::format("For {}.\n\n{}", issue, markdown::Contained(description))),
          .why = board_.session().PlainTextForForge(description)};
}

}  // namespace bottega::campaign
