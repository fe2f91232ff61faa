#pragma once

#include <mutex>
#include <set>

#include "core/config/frozen.hpp"
#include "core/config/settings.hpp"
#include "core/dispatch/agents.hpp"
#include "core/dispatch/launcher.hpp"
#include "core/dispatch/protection.hpp"
#include "core/git/repository.hpp"

namespace bottega {

inline constexpr int kMostJobs = 256;

struct CrewOptions {
  int jobs = 1;
  std::optional<double> budget_usd;
  bool side_by_side = true;  ///< For the agents of one step.
  SettingsConsent takes_new_settings;
};

/// What all the nodes of one run share. Several threads may use it at once.
class Crew {
 public:
  Crew(Context& context, const git::Repository& repository, CrewOptions options = {});

  Context& context() const { return context_; }
  const git::Repository& repository() const { return repository_; }
  const CrewOptions& options() const { return options_; }
  const Settings& settings() const { return settings_; }
  const Masker& masker() const { return masker_; }
  Protection& protection() { return protection_; }

  const Agent& AgentFor(const std::string& role);
  /// Refuses a role that could not run, and warns of one whose cost the budget cannot count.
  void CheckRole(const std::string& role, const std::string& prompt);
  void CheckTestLauncher() const { CheckLauncher(context_.paths, settings_.test_launcher); }

  /// No agent of that profile starts before `until`.
  void Pause(const std::string& profile, EpochSeconds until);
  EpochSeconds PausedUntil(const std::string& profile) const;

  void Spend(double usd);
  double spent_usd() const;

  /// Notes whether a node is polling the forge, and gives how many are.
  int SetWatching(const std::string& node, bool is_watching);

  /// From here on no node takes another turn.
  void Halt();
  bool is_halted() const;

  /// Gives `message` to the user's notify_cmd, if any, whatever comes of that.
  void Notify(const std::string& message) const;

 private:
  Context& context_;
  const git::Repository& repository_;
  CrewOptions options_;
  Settings settings_;
  Masker masker_;
  Protection protection_;

  mutable std::mutex mutex_;
  std::optional<Agents> agents_;
  std::set<std::string> uncounted_;
  std::map<std::string, EpochSeconds> pauses_;
  double spent_usd_ = 0;
  std::set<std::string> watching_;
  bool is_halted_ = false;
};

}  // namespace bottega
