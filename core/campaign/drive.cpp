#include "core/campaign/drive.hpp"

#include <fmt/core.h>

#include "core/campaign/briefing.hpp"
#include "core/campaign/doors.hpp"
#include "core/campaign/idle_pulls.hpp"
#include "core/campaign/node.hpp"
#include "core/campaign/open_pulls.hpp"
#include "core/campaign/settings.hpp"
#include "core/campaign/side_branches.hpp"
#include "core/campaign/status.hpp"
#include "core/git/remote.hpp"
#include "core/node/preflight.hpp"
#include "core/system/hash.hpp"
#include "core/system/heap.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/log.hpp"

namespace bottega::campaign {
namespace {

/// Stands among the nodes for `--watch`, so that the scheduler does its waiting. No id is empty.
constexpr const char* kWatcher = "";
/// A digest of what notify_cmd last heard of a node.
constexpr const char* kToldExtension = ".told";

bool IsParkedAs(const Entry& entry, const char* reason) {
  const auto& parked = entry.record.progress.position.parked;
  return parked && parked->stop.reason == reason;
}

/// Tells notify_cmd, once, of each node that needs a person.
void Announce(Board& board, const std::string& scope) {
  const auto news = board.Read([&](const Forest& forest) {
    std::map<std::string, std::pair<std::string, std::string>> all;
    for (const Entry* entry : forest.Subtree(scope)) {
      const Status status = StatusOf(forest, *entry, board.manifest());
      if (status.hint.empty() || IsParkedAs(*entry, kStoppedByPerson) ||
          IsParkedAs(*entry, kPaused))
        continue;
      const std::string message =
          fmt::format("bottega: {} is {}: {}\nnext: {}", LabelOf(*entry), sdk::NameOf(status.state),
                      status.reason, status.hint);
      const Strings& log = entry->record.log;
      const bool is_same_again = log.empty() || IsParkedAs(*entry, kRemoteAway);
      all[entry->id()] = {message, Sha256(message + (is_same_again ? "" : log.back()))};
    }
    return all;
  });
  for (const auto& [id, item] : news) {
    const auto& [message, digest] = item;
    const fs::path told = board.files().PrivateFile(id, kToldExtension);
    if (fs::exists(told) && ReadBytes(told) == digest) continue;
    board.run().Notify(message);
    WriteFile(told, digest);
  }
}

void Park(CampaignNode& node, const std::exception& error, bool is_remote_away) {
  const auto* plugins = dynamic_cast<const PluginError*>(&error);
  const bool is_outage =
      is_remote_away || (plugins != nullptr && plugins->status() == BOTTEGA_UNAVAILABLE);
  const auto* known = dynamic_cast<const Error*>(&error);
  const Masker& masker = node.run().masker();
  node.reporter().Warning(error.what());
  const bool was_held_up = node.position().parked || node.entry().issue.closed;
  if (was_held_up && !node.position().finished) return;  // It only had a look.
  engine::Stop stop{is_outage ? kRemoteAway : kCannotGoOn,
                    masker.Mask(WithoutCredentials(error.what())),
                    known == nullptr ? "" : masker.Mask(known->hint())};
  node.Store(engine::Parked{stop});
  try {
    node.Save();
  } catch (const Error& unsaved) {
    LogDebug("cannot record that {} is parked: {}", node.label(), unsaved.what());
    stop.reason = kTrackerAway;
    node.Store(engine::Parked{stop});
    node.board().Put(node.entry());
  }
}

class Campaigns : public NodeSet {
 public:
  Campaigns(Board& board, std::string scope, const DriveOptions& options)
      : board_(board),
        scope_(std::move(scope)),
        watches_(options.watches),
        open_pulls_(board, options.max_open) {}

  void Drive() {
    CheckRoles();
    SettleSettings(board_, scope_);
    for (int writes = -1; writes != board_.writes();) {
      if (writes >= 0 && !Relist()) break;
      writes = board_.writes();
      Schedule(*this, board_.run());
      if (watches_) break;
    }
    OfferSideBranches();
    Announce(board_, scope_);
  }

  Strings Due() override {
    const std::scoped_lock lock(mutex_);
    Strings due;
    bool awaits_others = false;
    board_.Read([&](const Forest& forest) {
      int room =
          open_pulls_.RoomIn(forest, [&](const std::string& id) { return active_.contains(id); });
      int free_jobs = board_.run().policy().jobs;  // No more than that can begin at once.
      for (const Entry* entry : forest.Subtree(scope_)) {
        const std::string& id = entry->id();
        if (free_jobs < 0 && !active_.contains(id)) continue;
        if (done_for_run_.contains(id) || (!active_.contains(id) && IsStopped(forest, *entry)))
          continue;
        const Status status = StatusOf(forest, *entry, board_.manifest());
        const bool rests = rested_.contains(id) || awaiting_remote_.contains(id) || is_remote_away_;
        const bool begins = !active_.contains(id) && status.is_due && !rests;
        if (active_.contains(id) ||
            (begins && (!open_pulls_.WillAddOne(forest, *entry) || room-- > 0)))
          due.push_back(id);
        if (begins && !due.empty() && due.back() == id) --free_jobs;
        const bool awaits_person = status.state == State::kWaiting && !status.hint.empty();
        awaits_others = awaits_others || awaits_person || status.state == State::kReady ||
                        IsParkedAs(*entry, kTrackerAway);
      }
    });
    if (watches_ && !board_.run().steering().StopOf({}) &&
        (awaits_others || !due.empty() || !awaiting_remote_.empty()))
      due.insert(due.begin(), kWatcher);
    return due;
  }

  TurnEnd TakeTurn(const std::string& id, const std::string& lane) override {
    if (id == kWatcher) return Watch();
    std::shared_ptr<CampaignNode> node = Active(id);
    const bool is_new = !node;
    if (is_new) node = Activate(id);
    const TurnEnd end = node ? GuardedTurn(*node, lane, is_new) : TurnEnd{};
    if (end.goes_on) return end;
    Rest(id, node.get());
    if (node) AnnounceOne(id);
    return end;
  }

 private:
  bool IsStopped(const Forest& forest, const Entry& entry) const {
    const Steering& steering = board_.run().steering();
    return steering.has_heard_stop() && steering.StopOf(LineageOf(forest, entry, nodes_dir_));
  }

  /// A failure here is only put off: the tasks stay marked for the next run.
  void OfferSideBranches() {
    try {
      ProposeSideBranches(board_);
    } catch (const Error& error) {
      if (Interrupted()) throw;
      board_.reporter().Warning(error.what());
    }
  }

  void CheckRoles() {
    if (Due().empty()) return;
    Run& run = board_.run();
    run.MentionGuess(run.settings());
    Needs needs{.test_launcher = run.settings().test_launcher,
                .commits = true,
                .has_budget = run.policy().budget_usd.has_value()};
    for (const auto& [name, rule] : board_.manifest().steps) {
      if (rule.product)
        needs.roles.push_back(
            {name, run.config().ProfileFor(rule.role), board_.PromptOf(rule), DutyOf(rule)});
      if (!rule.Verifies(predicate::kTestsPass) || !run.settings().test_cmd.empty()) continue;
      throw Refused(fmt::format("the step {} must pass the tests, and no test_cmd is set", name),
                    R"(put it in bottega.json, as in {"test_cmd": "make test"})");
    }
    needs.roles.push_back(
        {landing::kFixer, run.config().ProfileFor(landing::kFixer), landing::kFixer, Duty::kEdits});
    needs.roles.push_back({kFinalReviewer, run.config().ProfileFor(kFinalReviewer),
                           kFinalReviewPrompt, Duty::kRunsCommands});
    Preflight(run, needs);
  }

  /// False when the tracker is away.
  bool Relist() {
    try {
      board_.Relist();
      if (!scope_.empty() && !IsListed(scope_)) board_.Fetch(scope_);
    } catch (const Error& error) {
      if (Interrupted() || error.kind() == ErrorKind::kRefused) throw;
      board_.reporter().Warning(error.what());
      return false;
    }
    const std::scoped_lock lock(mutex_);
    rested_.clear();
    return true;
  }

  bool IsListed(const std::string& id) const {
    return board_.Read([&](const Forest& forest) { return forest.Find(id) != nullptr; });
  }

  TurnEnd Watch() {
    const int writes = board_.writes();
    looks_ = std::exchange(writes_at_last_look_, writes) == writes ? looks_ + 1 : 1;
    const int watched = board_.Read([&](const Forest& forest) {
      return static_cast<int>(std::ranges::count_if(forest.Subtree(scope_), [](const Entry* entry) {
        return entry->record.progress.pull && !entry->issue.closed;
      }));
    });
    EndOutageIfOver();
    if (Relist()) {
      OfferSideBranches();
      const std::scoped_lock lock(announcing_);
      Announce(board_, scope_);
    }
    if (HasActive()) {
      watch_line_.reset();
    } else if (!watch_line_) {
      watch_line_ = board_.reporter().Show({.name = "watching",
                                            .detail = "for merges and gates; see: bottega status",
                                            .is_wait = true});
    }
    // While work goes on, a listing now and then is enough.
    constexpr int kLooksWhileBusy = 3;
    const int looks = HasActive() ? std::max(looks_, kLooksWhileBusy) : looks_;
    return {.goes_on = true, .not_before = board_.now() + PollDelay(looks, watched)};
  }

  bool HasActive() {
    const std::scoped_lock lock(mutex_);
    return !active_.empty();
  }

  void AnnounceOne(const std::string& id) {
    const std::scoped_lock lock(announcing_);
    Announce(board_, id);
  }

  std::shared_ptr<CampaignNode> Active(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    return active_.contains(id) ? active_.at(id) : nullptr;
  }

  /// Null when another bottega has it or has moved it since the listing, or a turn would be idle.
  std::shared_ptr<CampaignNode> Activate(const std::string& id) {
    std::optional<NodeLock> node_lock = board_.files().TryLock(id);
    if (!node_lock || !IsListed(id)) return nullptr;
    std::shared_ptr<CampaignNode> node;
    try {
      Entry entry = board_.Fresh(id);
      const Status status = board_.StatusOf(entry);
      if (!status.is_due || (watches_ && idle_pulls_.ShowNothingNew(entry, status))) return nullptr;
      node = std::make_shared<CampaignNode>(board_, std::move(entry), std::move(*node_lock));
    } catch (const Error& error) {
      if (Interrupted()) throw;
      board_.reporter().Warning(fmt::format("{}: {}", id, error.what()));
      return nullptr;
    }
    const std::scoped_lock lock(mutex_);
    return active_[id] = node;
  }

  TurnEnd GuardedTurn(CampaignNode& node, const std::string& lane, bool is_first) {
    try {
      const bool was_away = IsParkedAs(node.entry(), kRemoteAway);
      if (is_first) node.Reconcile();
      TurnEnd end = node.Turn(lane);
      // The next outage is news again.
      if (was_away) fs::remove(board_.files().PrivateFile(node.entry().id(), kToldExtension));
      return end;
    } catch (const std::exception& error) {
      if (Interrupted()) throw;
      // Nodes that have not met the outage are left as they are.
      const bool is_away = is_remote_away_ = !IsRemoteThere();
      Park(node, error, is_away);
      const std::scoped_lock lock(mutex_);
      if (!is_away && !IsParkedAs(node.entry(), kRemoteAway)) return {};
      awaiting_remote_.insert(node.entry().id());
      constexpr int kSlowly = 10;
      retry_at_ = board_.now() + PollDelay(++outages_, kSlowly);
      return {};
    }
  }

  bool IsRemoteThere() const {
    const git::Git& git = board_.repository().git();
    return git::IsReachable(git, git::BaseRemote(git));
  }

  void EndOutageIfOver() {
    if (board_.now() < retry_at_ || (is_remote_away_ && !IsRemoteThere())) return;
    const std::scoped_lock lock(mutex_);
    awaiting_remote_.clear();
    is_remote_away_ = false;
  }

  void Rest(const std::string& id, const CampaignNode* node) {
    const std::scoped_lock lock(mutex_);
    rested_.insert(id);
    if (node == nullptr) return;
    const auto& parked = node->position().parked;
    const bool is_done_for_run =
        parked && !awaiting_remote_.contains(id) &&
        (parked->stop.reason == engine::kBudgetReached || IsClosing(*node));
    if (node->has_had_its_step() || is_done_for_run) done_for_run_.insert(id);
    if (IsSettled(node->entry())) rested_.erase(node->entry().issue.parent);
    active_.erase(id);
  }

  static bool IsClosing(const CampaignNode& node) {
    return landing::IsAfterMerge(node.position().step);
  }

  Board& board_;
  std::string scope_;
  bool watches_;
  fs::path nodes_dir_ = board_.files().directory();
  OpenPulls open_pulls_;
  IdlePulls idle_pulls_{board_};
  int looks_ = 0;
  int writes_at_last_look_ = 0;
  std::unique_ptr<LiveLine> watch_line_;
  std::mutex announcing_;

  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<CampaignNode>> active_;
  std::set<std::string> rested_;  ///< Until the next listing.
  std::set<std::string> done_for_run_;
  std::set<std::string> awaiting_remote_;
  int outages_ = 0;
  std::atomic<bool> is_remote_away_ = false;
  std::atomic<EpochSeconds> retry_at_ = 0;
};

std::string ScopeOf(Board& board, const std::string& typed) {
  board.Relist();
  if (typed.empty()) return {};
  std::string id = board.Fetch(typed).id();
  const bool has_work = board.Read([&](const Forest& forest) {
    return std::ranges::any_of(forest.Subtree(id),
                               [&](const Entry* entry) { return forest.HasEntered(*entry); });
  });
  if (!has_work) RequireEntered(board, id);
  return id;
}

}  // namespace

std::string DriveCampaigns(Board& board, const DriveOptions& options) {
  ShareHeapAmongThreads();
  board.OutlineSettledNodes();
  std::string scope = ScopeOf(board, options.id);
  Campaigns(board, scope, options).Drive();
  return scope;
}

}  // namespace bottega::campaign
