#include "core/campaign/node.hpp"

#include <fmt/core.h>

#include "core/campaign/branches.hpp"
#include "core/campaign/children.hpp"
#include "core/campaign/discovery.hpp"
#include "core/campaign/settings.hpp"
#include "core/campaign/standing.hpp"
#include "core/git/base.hpp"
#include "core/runner/routes.hpp"
#include "core/system/json_file.hpp"

namespace bottega::campaign {
namespace {

constexpr const char* kChildrenFile = "scratch/children.json";

/// Whether something outside may happen next that a later run must know to look for.
bool PrecedesEffect(const NodeEvent& event) {
  return std::holds_alternative<engine::WorkStarted>(event) ||
         std::holds_alternative<Proposed>(event);
}

}  // namespace

std::string LabelOf(const Entry& entry) {
  constexpr std::size_t kTitleBytes = 40;
  return entry.id() + " " + Clipped(OneLine(entry.issue.title), kTitleBytes);
}

CampaignNode::CampaignNode(Board& board, Entry entry, NodeLock lock)
    : CrewNode(board.crew(), LabelOf(entry), board.DirectoryOf(entry.id())),
      board_(board),
      entry_(std::move(entry)),
      lock_(std::move(lock)),
      mode_(board.FreshModeOf(entry_)),
      target_(board.TargetOf(mode_)),
      branch_(ClaimedBranch(board.repository(), entry_.id())),
      is_campaign_(board.RouteOf(entry_) == RouteKind::kRoot),
      first_step_(entry_.record.step()) {
  Hold(lock_);
  record().branch = RemoteBranchOf(entry_);
  const int attempts = board.manifest().max_attempts;
  std::map<std::string, int>& limits = record().progress.position.limits;
  limits = FreshLimits(LoadRoute(board.context().paths, "landing"), {}, attempts);
  limits[landing::kFixes] = attempts + 1;  // The first try is the work itself.
  for (const auto& [name, rule] : board.manifest().steps) limits[name] = attempts;
}

RouteKind CampaignNode::route_kind() const {
  return RouteFor(entry_.record, is_campaign_, board_.manifest());
}

const engine::Route& CampaignNode::route() const {
  const RouteKind kind = route_kind();
  if (routes_.contains(kind)) return routes_.at(kind);
  return routes_[kind] = Compile(board_.manifest(),
                                 {.route = kind,
                                  .splits_by_ruling = entry_.record.entry_route == Door::kTask,
                                  .has_tests = !crew().settings().test_cmd.empty(),
                                  .tail = TailOf(kind)});
}

engine::Route CampaignNode::TailOf(RouteKind route) const {
  const Paths& paths = board_.context().paths;
  if (route == RouteKind::kLeaf)
    return LoadRoute(paths, mode_.delivery == DeliveryMode::kDirect ? "direct" : "landing");
  return route == RouteKind::kRoot && is_deep() ? LoadRoute(paths, "integration") : engine::Route{};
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
  std::optional<Proposed>& pull = record().progress.pull;
  if (pull && pull->number == 0 && !is_direct) pull.reset();  // A push that was declined.
  const bool is_held_up = (position().parked && !record().rejected) || entry_.issue.closed;
  const std::string landed = record().step() + "/" + landing::kLandedStep;
  if (is_held_up && holds_code() && !landing::IsAfterMerge(position().step) &&
      route().Find(landed) != nullptr && lander().WasMerged()) {
    Store(engine::Resumed{.step = landed});
  }
  if (position().parked && position().parked->stop.reason == engine::kBudgetReached)
    Store(engine::Resumed{});
  if (position().parked || landing::IsAfterMerge(position().step)) return;

  if (route_kind() == RouteKind::kLeaf && is_direct && !is_deep()) {
    throw Refused(fmt::format("direct delivery would push onto {}, and bottega never moves the "
                              "trunk",
                              target_),
                  CommandFor("set-mode", entry_.id()) + " --delivery pr");
  }
  if (IsOnFormerRoute()) Store(engine::Resumed{.step = record().step()});
  if (!progress().base_commit.empty() && record().cut_from != target_) SetWorkAside();
  if (holds_code()) RestartIfWorkIsLost();
}

bool CampaignNode::IsOnFormerRoute() const {
  if (PartOf(position().step).empty()) return false;
  const engine::Step* part = route().Find(position().step);
  return part == nullptr || (part->lane && mode_.delivery == DeliveryMode::kPr && !progress().pull);
}

void CampaignNode::FollowAutonomy() {
  const Autonomy autonomy = board_.FreshModeOf(entry_).autonomy;
  if (std::exchange(mode_.autonomy, autonomy) != autonomy) lander_.reset();
}

TurnEnd CampaignNode::Turn(const std::string& lane) {
  FollowAutonomy();
  TurnEnd end;
  if (!entry_.issue.closed || landing::IsAfterMerge(position().step)) end = TakeTurn(lock_, lane);
  if (position().finished) Close();
  Save();
  return has_had_its_step() ? TurnEnd{} : end;
}

void CampaignNode::Close() {
  if (!holds_code()) SetWorkAside();
  // Apart, so that a crash cannot make it look closed by hand.
  Save();
  if (entry_.issue.closed) return;
  Save({.closed = true});
  reporter().Progress("closed");
}

bool CampaignNode::has_had_its_step() const {
  return mode_.autonomy == Autonomy::kStep && entry_.record.step() != first_step_;
}

bool CampaignNode::Admits(const engine::Effect& effect) {
  if (std::holds_alternative<engine::Ask>(effect)) record().at_gate = true;
  return !has_had_its_step() && CrewNode::Admits(effect);
}

void CampaignNode::Store(const NodeEvent& event) {
  if (const auto* taken = std::get_if<FeedbackTaken>(&event))
    board_.tracker().PutDocument(entry_.id(), kFeedbackDocument, taken->text);
  const auto* finished = std::get_if<engine::WorkFinished>(&event);
  if (finished != nullptr && finished->run != 0)
    FileQueuedDiscoveries(board_, entry_.id(), RunDir(finished->run, finished->worker));
  record().Apply(event, board_.now());
  if (PrecedesEffect(event)) Save();
}

std::string CampaignNode::Subject() {
  if (!holds_code()) return {};
  return landing::IsAfterMerge(position().step) ? progress().tree : workspace().Current().tree;
}

std::string CampaignNode::BindingOf(const std::string& worker) const {
  const auto& steps = board_.manifest().steps;
  return steps.contains(worker) ? steps.at(worker).role : worker;
}

void CampaignNode::TakeProduct(const fs::path& run_dir, engine::WorkFinished& finished) {
  if (!holds_code()) finished.subject.clear();
  const auto rule = board_.manifest().steps.find(finished.worker);
  if (rule == board_.manifest().steps.end()) return;
  if (rule->second.product == Product::kChildren) return TakeChildren(run_dir, finished);
  if (rule->second.product != Product::kDocument) return;
  const std::string document(Trim(ReadFinalMessage(run_dir)));
  if (document.empty()) return SendBack(finished, "its final message, the document, is empty");
  board_.tracker().PutDocument(entry_.id(), finished.worker, Printable(document) + "\n");
}

void CampaignNode::TakeChildren(const fs::path& run_dir, engine::WorkFinished& finished) {
  const fs::path file = run_dir / kChildrenFile;
  if (!fs::is_regular_file(file))
    return SendBack(finished, fmt::format("it wrote no {}", kChildrenFile));
  std::vector<Child> children;
  try {
    children = CheckedChildren(ReadSettings<std::vector<Child>>(file));
  } catch (const Error& error) {
    return SendBack(finished, ReplaceAll(error.what(), file.string(), kChildrenFile));
  }
  for (Child& child : children) child.description = crew().masker().Mask(child.description);
  board_.tracker().PutDocument(entry_.id(), finished.worker, Pretty(sdk::ToJson(children)));
}

Acted CampaignNode::Act(const std::string& action) {
  if (action == kFanOut) return FanOut();
  if (record().is_container()) return ProposeCampaign();
  FollowAutonomy();  // The floors before a merge may have taken long.
  const bool is_rework = action == landing::kProposeAction && record().rejected;
  return is_rework ? ProposeRework() : lander().Act(action);
}

Acted CampaignNode::ProposeRework() {
  if (lander().WasMerged()) {  // As it was before the rework, which now needs its own.
    record().progress.pull.reset();
    record().progress.feedback = {};
  }
  Acted acted = lander().Act(landing::kProposeAction);
  record().rejected = !acted.signal.empty();
  return acted;
}

Acted CampaignNode::FanOut() {
  const auto children = sdk::Decode<std::vector<Child>>(Document(record().step()));
  const Strings ids = FileChildren(board_, entry_.id(), children);
  board_.ListBelow(entry_.id());
  Entry split = entry_;
  split.record.fan_out = ids;
  const Strings strays = board_.Read([&](const Forest& forest) { return forest.StraysOf(split); });
  if (!strays.empty()) {
    return {kStrayChildren, fmt::format("it also has the child {}, which was added by hand; close "
                                        "that, or take it into the tree",
                                        Summarize(strays))};
  }
  SetWorkAside();
  record().fan_out = ids;
  return {.reason = fmt::format("split into {}", Summarize(ids))};
}

std::string CampaignNode::Document(const std::string& name) const {
  return board_.tracker().DocumentsOf(entry_.id())[name];
}

Lander& CampaignNode::lander() {
  if (lander_) return *lander_;
  const Settings& settings = crew().settings();
  const std::string subject = CommitSubject(settings, entry_.issue.title, entry_.id());
  return lander_.emplace(
      *this,
      Delivery{.forge = board_.forge(),
               .branch = entry_.record.branch,
               .target = target_,
               .trunks = board_.trunks(),
               .rules = settings.auto_merge,
               .merges = mode_.autonomy == Autonomy::kUnattended && settings.auto_merge.enabled,
               .is_direct = mode_.delivery == DeliveryMode::kDirect,
               .title = subject,
               .commit_message = fmt::format("{}\n\nRefs: {}\n", subject,
                                             board_.tracker().ReferenceTo(entry_.issue)),
               .body = [this] { return PullBody(); }});
}

}  // namespace bottega::campaign
