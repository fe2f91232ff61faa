// The user's config.json.
#pragma once

#include <map>
#include <optional>
#include <string>

#include <bottega/common.hpp>

#include "core/config/paths.hpp"
#include "core/system/environment.hpp"
#include "core/system/text.hpp"

namespace bottega {

namespace role {
inline constexpr const char* kPlanner = "planner";
inline constexpr const char* kImplementer = "implementer";
inline constexpr const char* kReviewer = "reviewer";
inline constexpr const char* kJudge = "judge";
}  // namespace role

/// In the order in which they work.
const Strings& Roles();

/// Role to profile name.
using Bindings = std::map<std::string, std::string>;

inline constexpr int kMaxRounds = 1000;

struct Profile {
  std::string harness;
  std::string model;
  std::string effort;
  Environment env;  ///< Values may hold ${NAME}.
  Strings aliases;
  double timeout = 7200;
  double idle_timeout = 0;
  std::optional<double> max_budget_usd;
  std::string launcher;
  sdk::RawJson options;
  Strings fallback;  ///< Profiles that take over, in order, at a usage limit or lasting overload.
};
BOOST_DESCRIBE_STRUCT(Profile, (),
                      (harness, model, effort, env, aliases, timeout, idle_timeout, max_budget_usd,
                       launcher, options, fallback))

/// What the user says of one forge's host. A repository can name a host, but never tie a token to
/// it.
struct ForgeHost {
  std::string forge;
  std::string api_url;
  std::string token;  ///< "${NAME}"
};
BOOST_DESCRIBE_STRUCT(ForgeHost, (), (forge, api_url, token))

using Hosts = std::map<std::string, ForgeHost>;

struct Config {
  static constexpr int kVersion = 1;

  int schema_version = kVersion;
  std::map<std::string, Profile> profiles;
  Bindings roles;
  int rounds = 3;
  Hosts hosts;
  std::string notify_cmd;
  std::string worktrees_dir;  ///< Absolute, once it is loaded.
  /// Folders and files outside its worktree that an agent, a test run or setup_cmd may also write.
  /// Each starts with / or ~/. Absolute, once it is loaded.
  Strings writable;
  /// Variables that hold an agent's key, and that tests and checks get nevertheless.
  Strings test_env;

  fs::path source;
  /// The roles of stories and campaigns, which the file binds under `roles` too. One that it leaves
  /// out has the profile of the role that profiles/roles.json names for it.
  Bindings other_roles;

  /// The profile's name. Refuses a role that does not exist.
  const std::string& ProfileFor(const std::string& role) const;

  /// That profile, and then those that it falls back on.
  Strings WithFallbacks(const std::string& profile) const;
  /// Refuses a name that is not defined.
  const Profile& ProfileNamed(const std::string& name) const;
};
BOOST_DESCRIBE_STRUCT(Config, (),
                      (schema_version, profiles, roles, rounds, hosts, notify_cmd, worktrees_dir,
                       writable, test_env))

/// Whether the harness of that name may be chosen. An empty filter allows all.
using StarterFilter = std::function<bool(const std::string&)>;

/// Each is named for its agent's program. Agents that have a plugin of their own come first.
std::vector<fs::path> Starters(const Paths& paths);

/// The starter configuration of the first allowed harness on PATH. Refuses when there is none.
fs::path FindStarter(const Paths& paths, const StarterFilter& is_allowed);

/// config.json, or the starter when there is none.
Config LoadConfig(const Paths& paths, const StarterFilter& is_allowed = {});

/// Empty without a config.json, so it needs no harness.
Config WrittenConfig(const Paths& paths);

/// None without a config.json, so it needs no harness.
Hosts LoadHosts(const Paths& paths);

/// Refuses a role or a profile that does not exist.
void CheckBindings(const Config& config, const Bindings& bindings);

}  // namespace bottega
