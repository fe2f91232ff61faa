#include "core/campaign/node.hpp"

#include <fmt/core.h>

#include "core/campaign/actions.hpp"
#include "core/campaign/branches.hpp"
#include "core/campaign/briefing.hpp"
#include "core/campaign/discovery.hpp"
#include "core/campaign/documents.hpp"
#include "core/campaign/floors.hpp"
#include "core/campaign/rewritten_trunk.hpp"
#include "core/campaign/settings.hpp"
#include "core/campaign/status.hpp"
#include "core/git/base.hpp"
#include "core/landing/commit.hpp"
#include "core/markdown/embed.hpp"

namespace bottega::campaign {
namespace {

/// Whether something outside may happen next that a later run must know to look for.
bool PrecedesEffect(const NodeEvent& event) {
  return std::holds_alternative<engine::WorkStarted>(event) ||
         std::holds_alternative<Proposed>(event) || std::holds_alternative<Pushed>(event);
}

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

CampaignNode::CampaignNode(Board& board, Entry entry, NodeLock lock)
    : Node(board.run(), LabelOf(entry), board.files().DirectoryOf(entry.id())),
      board_(board),
      entry_(std::move(entry)),
      lock_(std::move(lock)),
      mode_(board.FreshModeOf(entry_)),
      target_(board.TargetOf(mode_)),
      is_campaign_(board.RouteOf(entry_) == RouteKind::kRoot),
      first_step_(entry_.record.step()),
      followed_(route_kind()),
      worktree_(*this),
      lander_(*this, [this] { return delivery(); }) {
  record().branch = RemoteBranchOf(entry_);
  const int attempts = board.manifest().max_attempts;
  std::map<std::string, int>& limits = record().progress.position.limits;
  limits = FreshLimits(LoadRoute(board.context().paths, "landing"), {}, attempts);
  limits[landing::kFixes] = attempts + 1;  // The first try is the work itself.
  for (const auto& [name, rule] : board.manifest().steps) limits[name] = attempts;
  AddActions(*this);
  AddFloors(*this);
  vocabulary().other_steps = board.manifest().routes.compound;
  FollowRoute();
}

void CampaignNode::FollowRoute() {
  followed_ = route_kind();
  const Paths& paths = context().paths;
  Shape shape{.route = followed_,
              .splits_by_ruling = entry_.record.entry_route == Door::kTask,
              .has_tests = !run().settings().test_cmd.empty()};
  if (followed_ == RouteKind::kLeaf)
    shape.tail = LoadRoute(paths, mode_.delivery == DeliveryMode::kDirect ? "direct" : "landing");
  if (followed_ == RouteKind::kRoot && is_deep()) shape.tail = LoadRoute(paths, "integration");
  Follow(Compile(board_.manifest(), std::move(shape)));
}

bool CampaignNode::is_deep() const {
  return target_ != board_.trunk() && !git::IsTrunk(board_.trunks(), target_);
}

bool CampaignNode::holds_code() const {
  return route_kind() == RouteKind::kLeaf && board_.manifest().HoldsCodeAt(entry_.record.step());
}

void CampaignNode::Reconcile() {
  if (position().finished) return;
  if (record().settings.empty() && IsRoot(board_, entry_))
    record().settings = ProvingSettingsOf(board_);
  const bool is_direct = mode_.delivery == DeliveryMode::kDirect;

  const bool is_held_up = (position().parked && !record().rejected) || entry_.issue.closed;
  const std::string landed = engine::StepAt(record().step(), landing::kLandedStep);
  if (is_held_up && holds_code() && !landing::IsAfterMerge(position().step) &&
      route().Find(landed) != nullptr && lander().WasMerged()) {
    Store(engine::Resumed{.step = landed});
  }
  if (position().parked && LiftsByItself(position().parked->stop)) Store(engine::Resumed{});
  if (position().parked || landing::IsAfterMerge(position().step)) return;

  if (route_kind() == RouteKind::kLeaf && is_direct && !is_deep()) {
    throw Refused(fmt::format("direct delivery would push onto {}, and bottega never moves the "
                              "trunk",
                              target_),
                  CommandFor("set-mode", entry_.id()) + " --delivery pr");
  }
  if (IsOnFormerRoute()) Store(engine::Resumed{.step = record().step()});
  if (!progress().base_commit.empty() && record().cut_from != target_) worktree_.SetWorkAside();
  if (holds_code()) worktree_.RestartIfWorkIsLost();
  if (!entry_.issue.closed) TakeInOthersWork();
}

void CampaignNode::TakeInOthersWork() {
  const bool is_cut = !progress().base_commit.empty() && position().unfinished.empty();
  if (record().takes_in_target && is_cut && !record().is_container() &&
      worktree_.FreshTip() != progress().base_commit) {
    if (holds_code()) {
      SetUp();
      lander_.TakeInTarget();
    } else {
      worktree_.SetWorkAside();
    }
    const bool is_landing = !engine::PartOf(position().step).empty();
    if (!progress().conflicts_were_seen && !is_landing)
      Store(engine::Resumed{.step = AuthorRole()});
  }
  record().takes_in_target = false;

  const std::string& trunk = record().merges_in;
  if (trunk.empty() || !holds_code() || !progress().last_runs.empty() ||
      !progress().conflicts.empty())
    return;
  worktree_.TipOf(board_.trunk());  // Another clone may have filed it.
  SetUp();                          // The merge's hooks may need it.
  if (!IsMerging(workspace()))
    MergeInto(workspace(), trunk, fmt::format("Merge {} into {}", board_.trunk(), target_));
  RecordMerge(*this, trunk, progress().base_commit);
}

bool CampaignNode::IsPullMerged() {
  return progress().pull &&
         board_.forge().GetPull(progress().pull->number).state == sdk::PullState::kMerged;
}

engine::Effect CampaignNode::Decide(const engine::Facts& facts) {
  // A note comes too late for work that a person has merged.
  const engine::Step* step = route().Find(position().step);
  engine::Facts heeded = facts;
  if (facts.has_unseen_note && step != nullptr && !step->on_note.empty() && !record().rejected &&
      (progress().push ? lander_.WasMerged() : IsPullMerged()))
    heeded.has_unseen_note = false;
  return Node::Decide(heeded);
}

bool CampaignNode::is_at_final_review() const {
  return entry_.record.is_container() && engine::PartOf(position().step) == kFinalReviewStep;
}

Lineage CampaignNode::lineage() const {
  return board_.Read(
      [&](const Forest& forest) { return LineageOf(forest, entry_, directory().parent_path()); });
}

// A root answers its feedback through a piece that it files.
std::optional<fs::path> CampaignNode::FeedbackDirectory() const {
  std::optional<fs::path> directory = Node::FeedbackDirectory();
  board_.Read([&](const Forest& forest) {
    for (const Entry* above : forest.Ancestors(entry_)) {
      if (!directory && !above->record.progress.feedback.marks.empty())
        directory = board_.files().DirectoryOf(above->id());
    }
  });
  return directory;
}

Strings CampaignNode::NotesFromAbove() const {
  Strings notes;
  const auto add = [&](const Strings& more) {
    std::ranges::copy_if(more, std::back_inserter(notes),
                         [&](const auto& note) { return !Has(notes, note); });
  };
  board_.Read([&](const Forest& forest) {
    const std::vector<const Entry*> ancestors = forest.Ancestors(entry_);
    for (auto above = ancestors.rbegin(); above != ancestors.rend(); ++above)
      add((*above)->record.progress.notes);
  });
  add(Node::NotesFromAbove());
  return notes;
}

std::string CampaignNode::AuthorRole() const {
  return board_.manifest().StepMaking(Product::kCode, route_kind());
}

bool CampaignNode::IsOnFormerRoute() const {
  if (engine::PartOf(position().step).empty()) return false;
  const engine::Step* part = route().Find(position().step);
  return part == nullptr || (part->lane && mode_.delivery == DeliveryMode::kPr && !progress().pull);
}

void CampaignNode::RefreshPolicy() {
  mode_.autonomy = board_.FreshModeOf(entry_).autonomy;
  policy().merges = mode_.autonomy == Autonomy::kUnattended && run().settings().auto_merge.enabled;
}

TurnEnd CampaignNode::Turn(const std::string& lane) {
  RefreshPolicy();
  TurnEnd end;
  if (!entry_.issue.closed || landing::IsAfterMerge(position().step)) end = TakeTurn(lane);
  if (end.is_at_gate) record().at_gate = true;
  if (position().finished) Close();
  Save();
  return has_had_its_step() ? TurnEnd{} : end;
}

void CampaignNode::Close() {
  if (holds_code() && IsRoot(board_, entry_) && !entry_.issue.closed)
    record().is_owed_to_trunk = is_deep();
  if (!holds_code()) worktree_.SetWorkAside();
  // Apart, so that a crash cannot make it look closed by hand.
  Save();
  if (entry_.issue.closed) return;
  Save({.closed = true});
  reporter().Progress("closed");
}

bool CampaignNode::has_had_its_step() const {
  return mode_.autonomy == Autonomy::kStep && entry_.record.step() != first_step_;
}

void CampaignNode::Store(const NodeEvent& event) {
  if (const auto* taken = std::get_if<FeedbackTaken>(&event))
    board_.tracker().PutDocument(entry_.id(), kFeedbackDocument, taken->text);
  const auto* finished = std::get_if<engine::WorkFinished>(&event);
  if (finished != nullptr && finished->run != 0)
    FileQueuedDiscoveries(board_, entry_.id(), RunDir(finished->run, finished->worker));
  record().Apply(event, board_.now());
  if (route_kind() != followed_) FollowRoute();
  if (PrecedesEffect(event)) Save();
}

std::string CampaignNode::Subject() {
  if (!holds_code()) return {};
  return landing::IsAfterMerge(position().step) ? progress().tree : workspace().Current().tree;
}

std::string CampaignNode::ProfileOf(const std::string& worker) {
  const auto& steps = board_.manifest().steps;
  return Node::ProfileOf(steps.contains(worker) && !is_at_final_review() ? steps.at(worker).role
                                                                         : worker);
}

Briefing CampaignNode::Brief(const std::string& role) { return BriefingFor(*this, role); }

void CampaignNode::TakeProduct(const fs::path& run_dir, engine::WorkFinished& finished) {
  KeepProduct(*this, run_dir, finished);
}

proof::Trial CampaignNode::trial() {
  worktree_.FollowTarget();
  proof::Trial trial = Node::trial();
  if (!record().is_container()) return trial;
  // Its work is all that its children have landed, so only the trunk's failures are known ones.
  const git::Git& git = repository().git();
  trial.base.commit =
      git.MergeBase(worktree_.TipOf(board_.trunk()), trial.head).value_or(trial.base.commit);
  trial.base_tree = git.TreeOf(trial.base.commit);
  return trial;
}

std::string CampaignNode::Request() { return entry_.issue.title + "\n\n" + entry_.issue.body; }

std::string CampaignNode::ApprovedPlan() {
  const bool needs_person = settings().accept == Acceptor::kPerson;
  const auto& steps = board_.manifest().steps;
  std::string plan;
  for (const auto& [name, text] : DocumentsOf(board_, entry_.id())) {
    const bool was_gated = !steps.contains(name) || steps.at(name).gate;
    if (was_gated || !needs_person) plan += markdown::Contained(text) + "\n\n# End\n\n";
  }
  return plan;
}

std::string CampaignNode::Document(const std::string& name) const {
  return board_.tracker().DocumentsOf(entry_.id())[name];
}

Delivery CampaignNode::delivery() {
  const std::string issue = board_.tracker().ReferenceTo(entry_.issue);
  // A forge cuts a long body at its end, where the evidence is.
  constexpr std::size_t kDescriptionBytes = 9000;
  const std::string description =
      Clipped(run().masker().Mask(entry_.issue.body), kDescriptionBytes);
  return {.forge = board_.forge(),
          .branch = entry_.record.branch,
          .trunks = board_.trunks(),
          .rules = run().settings().auto_merge,
          .is_direct = mode_.delivery == DeliveryMode::kDirect,
          .title = run().PlainTextForForge(
              CommitSubject(run().settings(), entry_.issue.title, entry_.id())),
          .issue = issue,
          .opening =
              run().ForForge(fmt::format("For {}.\n\n{}", issue, markdown::Contained(description))),
          .why = run().PlainTextForForge(description),
          .second_parent = entry_.record.merges_in,
          .follow_trunk = [this] { RequireNoRemovedTrunk(board_, entry_, target_); }};
}

}  // namespace bottega::campaign
