#pragma once

#include <atomic>
#include <set>

#include "core/dispatch/agents.hpp"
#include "core/dispatch/protection.hpp"
#include "core/node/lane.hpp"
#include "core/node/policy.hpp"
#include "core/node/steering.hpp"
#include "core/proof/suite/testing.hpp"
#include "core/system/lazy.hpp"
#include "core/system/masker.hpp"

namespace bottega {

/// What all the nodes of one command share. Files are read on their first use, so that a command
/// needs only those that it uses. Several threads may use it at once.
class Run {
 public:
  Run(Context& context, const git::Repository& repository, Policy policy = {})
      : context_(context),
        repository_(repository),
        policy_(std::move(policy)),
        folder_(repository.folder()),
        protection_(repository),
        testing_(repository, protection_) {}

  Context& context() const { return context_; }
  const git::Repository& repository() const { return repository_; }
  /// What each of its nodes begins with.
  const Policy& policy() const { return policy_; }
  /// The folder whose settings apply.
  const std::string& folder() const { return folder_; }
  /// Chooses that folder, and the branch whose settings apply. Only until they are read.
  void StandIn(std::string folder, std::string base);
  /// The base's, with the user's edits.
  const Settings& settings() const;
  /// Fetches `base`, or the usual one if that is empty, and reads the settings anew. Only before
  /// any node takes a turn.
  void FetchSettings(const std::string& base);
  /// True only the first time that `settings` hold a guessed command, which the caller then shows.
  bool TakeTurnToShowGuess(const Settings& settings);
  /// Shows a guessed command as progress, once.
  void MentionGuess(const Settings& settings);
  const Masker& masker() const;
  /// An agent's words as a forge may get them: with no secret, closing no issue, mentioning nobody.
  std::string ForForge(const std::string& markdown) const;
  /// The same for a title or a commit message.
  std::string PlainTextForForge(const std::string& text) const;
  const Config& config() const { return agents().config(); }
  Protection& protection() { return protection_; }
  proof::Testing& testing() { return testing_; }
  Steering& steering() { return steering_; }
  Lane& LaneOf(const std::string& branch);
  /// For what other commands share of that lane.
  fs::path LaneFile(const std::string& branch, const std::string& extension = {}) const;

  const Agent& AgentOf(const std::string& profile);

  /// No agent of that profile starts before `until`.
  void Pause(const std::string& profile, EpochSeconds until);
  EpochSeconds PausedUntil(const std::string& profile) const;

  void Spend(double usd);
  double spent_usd() const;

  /// Notes whether a node is polling the forge, and gives how many are.
  int SetWatching(const std::string& node, bool is_watching);

  /// From here on no node takes another turn.
  void Halt() { is_halted_ = true; }
  bool is_halted() const { return is_halted_; }

  /// Gives `message` to the user's notify_cmd, if any, whatever comes of that.
  void Notify(const std::string& message) const;

 private:
  Agents& agents() const;

  Context& context_;
  const git::Repository& repository_;
  Policy policy_;
  std::string folder_;
  std::string base_;  ///< Empty for the usual one.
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
