#pragma once

#include <map>
#include <string>

#include "core/config/config.hpp"
#include "core/config/secrets.hpp"
#include "core/host/context.hpp"
#include "core/host/harness.hpp"

namespace bottega {

/// A profile that has been checked and is ready to run.
struct Agent {
  std::string name;
  Profile profile;
  sdk::Profile resolved;  ///< Holds secrets.
  Harness harness;
  sdk::Probe probe;
  Strings launcher_enforces;
  bool confines_itself = false;  ///< Its harness has a sandbox that bounds all that it writes.
  bool ignores_budget = false;   ///< The profile has a max_budget_usd that its harness cannot keep.

  /// Whether a sandbox, its own or its launcher's, bounds all that it writes.
  bool is_confined() const;
  /// Those that the harness, as its `launch` says, and the launcher enforce between them.
  Strings Enforced(const sdk::Permissions& permissions, const sdk::Launch& launch) const;
};

/// A role that runs the tests leaves build output, though it may not edit.
bool WritesWorktree(const sdk::Permissions& permissions);

/// The profiles of the user's configuration, each checked on its first use.
class Agents {
 public:
  explicit Agents(Context& context, bool check_sign_in = false);

  const Config& config() const { return config_; }

  /// Refuses unless the profile exists, its references are set, its harness and launcher answer,
  /// and its effort and options are ones that the harness knows.
  const Agent& Get(const std::string& profile_name);

 private:
  sdk::Probe Probe(const Harness& harness, const sdk::Profile& profile);

  Context& context_;
  bool check_sign_in_;
  Config config_;
  Secrets secrets_;
  std::map<std::string, Agent> agents_;
  std::map<std::string, sdk::Probe> probes_;
};

}  // namespace bottega
