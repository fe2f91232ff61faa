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
#include "core/system/log.hpp"

namespace bottega::campaign {
namespace {

/// The file that holds a digest of the last notification sent about a node.
constexpr const char* kToldExtension = ".told";

bool AwaitsReconnection(const Entry& entry) {
  return stop::Takes(entry.record.progress.position.stop(), stop::Cure::kReconnect);
}

/// Tells notify_cmd, once, of each node that needs a person.
void Announce(Board& board, const std::string& scope) {
  const auto news = board.Read([&](const Forest& forest) {
    std::map<std::string, std::pair<std::string, std::string>> all;
    for (const Entry* entry : forest.Subtree(scope)) {
      const Status status = StatusOf(forest, *entry, board.manifest());
      const auto stop = entry->record.progress.position.stop();
      if (status.hint.empty() || (stop && stop::IsAskedFor(*stop))) continue;
      const std::string message =
          fmt::format("bottega: {} is {}: {}\nnext: {}", LabelOf(*entry), sdk::NameOf(status.state),
                      status.reason, status.hint);
      const Strings& log = entry->record.log;
      const bool is_same_again = log.empty() || AwaitsReconnection(*entry);
      all[entry->id()] = {message, Sha256(message + (is_same_again ? "" : log.back()))};
    }
    return all;
  });
  for (const auto& [id, item] : news) {
    const auto& [message, digest] = item;
    const fs::path told = board.files().PrivateFile(id, kToldExtension);
    if (fs::exists(told) && ReadBytes(told) == digest) continue;
    board.session().Notify(message);
    WriteFile(told, digest);
  }
}

/// Parks the node after `error`. Returns true if the node should be retried after an outage.
bool ParkForError(CampaignNode& node, const std::exception& error, bool is_remote_away) {
  const auto* plugins = dynamic_cast<const PluginError*>(&error);
  const bool is_outage =
      is_remote_away || (plugins != nullptr && plugins->status() == BOTTEGA_UNAVAILABLE);
  node.reporter().Warning(error.what());
  const bool was_held_up = node.position().parked || node.entry().issue.closed;
  if (was_held_up && !node.position().finished)
    return is_remote_away || (is_outage && AwaitsReconnection(node.entry()));

  engine::Stop stop = StopForError(node.board().session(), error);
  const bool is_disk_full = stop::Takes(stop, stop::Cure::kRestore);
  if (is_outage && !is_disk_full) stop.reason = stop::kRemoteAway;
  node.Store(engine::Parked{stop});
  try {
    node.Save();
    return is_outage;
  } catch (const std::exception& unsaved) {
    LogDebug("cannot record that {} is parked: {}", node.entry().id(), unsaved.what());
    if (!is_disk_full) stop.reason = stop::kTrackerAway;
    node.Store(engine::Parked{stop});
    node.locked().KeepUnsaved();
    return is_remote_away;
  }
}

class Campaigns : public NodeSet {
 public:
  Campaigns(Board& board, std::string scope) : board_(board), scope_(std::move(scope)) {}

  void Drive() {
    CheckRoles();
    SettleSettings(board_, scope_);
    for (int writes = -1; writes != board_.store().writes();) {
      if (writes >= 0 && !Relist()) break;
      writes = board_.store().writes();
      Schedule(*this, board_.session());
      if (watches_ || board_.session().is_halted()) break;
    }
    OfferSideBranches();
    Announce(board_, scope_);
  }

  Strings Due() override {
    const std::scoped_lock lock(mutex_);
    Strings due;
    bool awaits_others = false;
    board_.Read([&](const Forest& forest) {
      const Policy& policy = board_.session().policy();
      // One more than can start is offered, so that the scheduler sees whether others wait.
      Intake intake(
          policy, policy.jobs + 1,
          open_pulls_.CountIn(forest, [&](const std::string& id) { return active_.contains(id); }));
      for (const Entry* entry : forest.Subtree(scope_)) {
        const std::string& id = entry->id();
        if (active_.contains(id)) due.push_back(id);
        if (active_.contains(id) || intake.is_full() || done_for_run_.contains(id) ||
            IsStopped(forest, *entry))
          continue;
        const Status status = StatusOf(forest, *entry, board_.manifest());
        const bool rests = rested_.contains(id) || awaiting_remote_.contains(id) || is_remote_away_;
        if (status.is_due && !rests && intake.Admit(open_pulls_.WillAddOne(forest, *entry)))
          due.push_back(id);
        const bool awaits_person = status.state == State::kWaiting && !status.hint.empty();
        awaits_others = awaits_others || awaits_person || status.state == State::kReady ||
                        AwaitsReconnection(*entry);
      }
    });
    is_worth_polling_ = awaits_others || !due.empty() || !awaiting_remote_.empty();
    return due;
  }

  TurnEnd TakeTurn(const std::string& id, const std::string& lane) override {
    std::shared_ptr<CampaignNode> node = Active(id);
    const bool is_new = !node;
    if (is_new) node = Activate(id);
    TurnEnd end;
    if (node) {
      const bool was_away = AwaitsReconnection(node->entry());
      if (is_new) node->Reconcile();
      end = node->Turn(lane);
      if (was_away) ForgetOutage(id);
    }
    if (!end.goes_on) Rest(id, node.get());
    return end;
  }

  bool Park(const std::string& id, const std::exception& error) override {
    const std::shared_ptr<CampaignNode> node = Active(id);
    if (!node) board_.reporter().Warning(fmt::format("{}: {}", id, error.what()));
    if (node) is_remote_away_ = !IsRemoteThere();
    // An outage parks only this node: the others wait without being parked.
    if (node && ParkForError(*node, error, is_remote_away_)) {
      constexpr int kSlowly = 10;
      const std::scoped_lock lock(mutex_);
      awaiting_remote_.insert(id);
      retry_at_ = board_.now() + PollDelay(++outages_, kSlowly);
    }
    Rest(id, node.get());
    return true;
  }

  bool IsWorthPolling() override { return is_worth_polling_; }

  PollResult Poll() override {
    constexpr int kLooksWhileBusy = 3;  // List the issues less often while nodes are working.
    PollResult result{.changes = board_.store().writes()};
    result.open_pulls = board_.Read([&](const Forest& forest) {
      return static_cast<int>(std::ranges::count_if(forest.Subtree(scope_), [](const Entry* entry) {
        return entry->record.progress.pull && !entry->issue.closed;
      }));
    });
    EndOutageIfOver();
    if (Relist()) {
      OfferSideBranches();
      AnnounceBelow(scope_);
    }
    const std::scoped_lock lock(mutex_);
    if (active_.empty()) result.idle_text = "for merges and gates";
    if (!active_.empty()) result.fewest_looks = kLooksWhileBusy;
    return result;
  }

 private:
  bool IsStopped(const Forest& forest, const Entry& entry) const {
    const Steering& steering = board_.session().steering();
    return steering.has_heard_stop() && steering.StopOf(LineageOf(forest, entry, nodes_dir_));
  }

  /// A failure is only a warning: the tasks stay marked, so the next run tries again.
  void OfferSideBranches() {
    try {
      ProposeSideBranches(board_);
    } catch (const Error& error) {
      board_.reporter().Warning(error.what());
    }
  }

  void CheckRoles() {
    if (Due().empty() && !(watches_ && is_worth_polling_)) return;
    Session& session = board_.session();
    session.MentionGuess(session.settings());
    Needs needs{.test_launcher = session.settings().test_launcher,
                .commits = true,
                .has_budget = session.policy().budget_usd.has_value()};
    for (const auto& [name, rule] : board_.manifest().steps) {
      if (rule.product)
        needs.roles.push_back(
            {name, session.config().ProfileFor(rule.role), board_.PromptOf(rule), DutyOf(rule)});
      if (!rule.Verifies(predicate::kTestsPass) || !session.settings().test_cmd.empty()) continue;
      throw Refused(fmt::format("the step {} must pass the tests, and no test_cmd is set", name),
                    R"(put it in bottega.json, as in {"test_cmd": "make test"})");
    }
    needs.roles.push_back({landing::kFixer, session.config().ProfileFor(landing::kFixer),
                           landing::kFixer, Duty::kEdits});
    needs.roles.push_back({kFinalReviewer, session.config().ProfileFor(kFinalReviewer),
                           kFinalReviewPrompt, Duty::kRunsCommands});
    Preflight(session, needs);
  }

  /// Returns false if the tracker cannot be reached.
  bool Relist() {
    try {
      board_.store().Relist();
      const auto lacks_scope = [&](const Forest& forest) { return forest.Find(scope_) == nullptr; };
      if (!scope_.empty() && board_.Read(lacks_scope)) board_.store().Load(scope_);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::kRefused) throw;
      board_.reporter().Warning(error.what());
      return false;
    }
    const std::scoped_lock lock(mutex_);
    rested_.clear();
    return true;
  }

  void AnnounceBelow(const std::string& id) {
    const std::scoped_lock lock(announcing_);
    Announce(board_, id);
  }

  std::shared_ptr<CampaignNode> Active(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    return active_.contains(id) ? active_.at(id) : nullptr;
  }

  /// Locks the node for a turn. Null if it is locked elsewhere, is no longer due, or has no news.
  std::shared_ptr<CampaignNode> Activate(const std::string& id) {
    std::optional<LockedEntry> entry = board_.store().TryLock(id);
    if (!entry) return nullptr;
    const Status status = board_.StatusOf(**entry);
    if (!status.is_due || (watches_ && idle_pulls_.ShowNothingNew(**entry, status))) return nullptr;
    const auto node = std::make_shared<CampaignNode>(board_, std::move(*entry));
    const std::scoped_lock lock(mutex_);
    return active_[id] = node;
  }

  /// Resets the notification and the backoff, so the next outage is reported and retried soon.
  void ForgetOutage(const std::string& id) {
    fs::remove(board_.files().PrivateFile(id, kToldExtension));
    const std::scoped_lock lock(mutex_);
    outages_ = 0;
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

  void Rest(const std::string& id, CampaignNode* node) {
    std::unique_lock lock(mutex_);
    rested_.insert(id);
    if (node == nullptr) return;
    // Skip for this run a parked node that would otherwise be due again at once.
    const auto stop = node->position().stop();
    const bool is_retried = awaiting_remote_.contains(id) || AwaitsReconnection(node->entry());
    const bool is_done_for_run =
        stop && !is_retried && (LiftsByItself(stop) || node->node().step().is_final);
    if (node->has_had_its_step() || is_done_for_run) done_for_run_.insert(id);
    if (IsSettled(node->entry())) rested_.erase(node->entry().issue.parent);
    active_.erase(id);
    lock.unlock();
    AnnounceBelow(id);
  }

  Board& board_;
  std::string scope_;
  bool watches_ = board_.session().policy().watches;
  fs::path nodes_dir_ = board_.files().directory();
  OpenPulls open_pulls_{board_};
  IdlePulls idle_pulls_{board_};
  bool is_worth_polling_ = false;
  std::mutex announcing_;

  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<CampaignNode>> active_;
  std::set<std::string> rested_;  ///< Nodes that get no turn until the next listing.
  std::set<std::string> done_for_run_;
  std::set<std::string> awaiting_remote_;
  int outages_ = 0;
  std::atomic<bool> is_remote_away_ = false;
  std::atomic<EpochSeconds> retry_at_ = 0;
};

std::string ScopeOf(Board& board, const std::string& typed) {
  board.store().Relist();
  if (typed.empty()) return {};
  std::string id = board.store().Load(typed).id();
  const bool has_work = board.Read([&](const Forest& forest) {
    return std::ranges::any_of(forest.Subtree(id),
                               [&](const Entry* entry) { return forest.HasEntered(*entry); });
  });
  if (!has_work) RequireEntered(board, id);
  return id;
}

}  // namespace

std::string DriveCampaigns(Board& board, const std::string& typed) {
  ShareHeapAmongThreads();
  board.store().OutlineSettledNodes();
  std::string scope = ScopeOf(board, typed);
  Campaigns(board, scope).Drive();
  return scope;
}

}  // namespace bottega::campaign
