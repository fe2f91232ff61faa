#pragma once

#include <atomic>
#include <set>

#include "core/dispatch/agents.hpp"
#include "core/dispatch/protection.hpp"
#include "core/engine/stops.hpp"
#include "core/node/lane.hpp"
#include "core/node/policy.hpp"
#include "core/node/steering.hpp"
#include "core/proof/suite/testing.hpp"
#include "core/system/lazy.hpp"
#include "core/system/masker.hpp"

namespace bottega {

/// The folder and base branch whose settings apply.
struct SettingsScope {
  std::string folder;
  std::string base;  ///< Empty for the usual branch.
};

/// What all the nodes of one command share. Files are read on first use, so that a command needs
/// only those that it uses. Thread-safe.
class Session {
 public:
  /// By default the settings are those of the folder in which the command was started.
  Session(Context& context, const git::Repository& repository, Policy policy = {},
          const std::optional<SettingsScope>& scope = {})
      : context_(context),
        repository_(repository),
        policy_(std::move(policy)),
        folder_(scope ? scope->folder : repository.folder()),
        base_(scope ? scope->base : ""),
        protection_(repository),
        testing_(repository, protection_) {}

  Context& context() const { return context_; }
  const git::Repository& repository() const { return repository_; }

  const Policy& policy() const { return policy_; }
  /// The folder whose settings apply.
  const std::string& folder() const { return folder_; }
  /// The base branch's settings, with the user's edits.
  const Settings& settings() const;
  /// Fetches `base` (the default base if empty) and rereads the settings. Call this only before any
  /// node takes a turn.
  void FetchSettings(const std::string& base);
  /// True only on the first call with a guessed test command, which the caller then shows.
  bool TakeTurnToShowGuess(const Settings& settings);
  /// Shows a guessed command as progress, once.
  void MentionGuess(const Settings& settings);
  const Masker& masker() const;
  /// Makes an agent's text safe to post: it leaks no secret, closes no issue and mentions nobody.
  std::string ForForge(const std::string& markdown) const;
  /// ForForge for a title or a commit message.
  std::string PlainTextForForge(const std::string& text) const;
  const Config& config() const { return agents().config(); }
  Protection& protection() { return protection_; }
  proof::Testing& testing() { return testing_; }
  Steering& steering() { return steering_; }
  Lane& LaneOf(const std::string& branch);
  /// The path of a file through which bottega processes share the lane of `branch`.
  fs::path LaneFile(const std::string& branch, const std::string& extension = {}) const;

  const Agent& AgentOf(const std::string& profile);

  /// No agent of that profile starts before `until`.
  void Pause(const std::string& profile, EpochSeconds until);
  EpochSeconds PausedUntil(const std::string& profile) const;

  void Spend(double usd);
  double spent_usd() const;

  /// Notes whether a node is polling the forge, and returns how many are.
  int SetWatching(const std::string& node, bool is_watching);

  /// From here on no node takes another turn.
  void Halt() { is_halted_ = true; }
  /// Halts if the stop is for something that every node needs, such as the account or the disk.
  void HaltIfAllWorkNeeds(const engine::Stop& stop) {
    if (stop::Takes(stop, stop::Cure::kRestore)) Halt();
  }
  bool is_halted() const { return is_halted_; }

  /// Sends `message` to the user's notify_cmd, if any. Failures are ignored.
  void Notify(const std::string& message) const;

 private:
  Agents& agents() const;

  Context& context_;
  const git::Repository& repository_;
  Policy policy_;
  std::string folder_;
  std::string base_;  ///< Empty for the default base branch.
  Protection protection_;
  proof::Testing testing_;
  Lazy<Settings> settings_;
  Lazy<Masker> masker_;
  Lazy<Agents> agents_;
  std::atomic<bool> is_halted_ = false;
  std::atomic<bool> has_shown_guess_ = false;

  mutable std::mutex mutex_;
  std::map<std::string, EpochSeconds> pauses_;
  double spent_usd_ = 0;
  std::set<std::string> watching_;
  std::map<std::string, Lane> lanes_;
  Steering steering_{repository_};
};

}  // namespace bottega
