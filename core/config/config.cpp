#include "core/config/config.hpp"

#include <fmt/core.h>

#include "core/config/secrets.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

void CheckProfile(const std::string& name, const Profile& profile, const fs::path& file) {
  const auto require = [&](bool holds, const char* key, const char* problem) {
    if (!holds)
      throw WrongValueError(file, fmt::format("\"profiles.{}.{}\" {}", name, key, problem));
  };
  require(!profile.harness.empty(), "harness", "is required");
  require(!profile.model.empty(), "model", "is required");
  require(!profile.effort.empty(), "effort", "is required");
  require(profile.timeout > 0, "timeout", "must be a number of seconds above 0");
  require(profile.idle_timeout >= 0, "idle_timeout", "cannot be negative");
  require(profile.max_budget_usd.value_or(1) > 0, "max_budget_usd", "must be above 0");
  require(profile.options.text.starts_with('{'), "options", "must be an object");
  for (const auto& [variable, value] : profile.env) {
    require(!variable.empty() && !Contains(variable, "="), "env", "has a bad variable name");
  }
}

void CheckFallbacks(const Config& config, const std::string& name) {
  for (const std::string& other : config.profiles.at(name).fallback) {
    if (other != name && config.profiles.contains(other)) continue;
    throw WrongValueError(
        config.source, fmt::format(R"("profiles.{}.fallback" names "{}", which is {})", name, other,
                                   other == name ? "that profile itself" : "not a profile"));
  }
}

Error NotARole(const std::string& name, const Bindings& other_roles) {
  Strings names = Roles();
  for (const auto& [known, profile] : other_roles) names.push_back(known);
  return Refused(fmt::format("\"{}\" is not a role", name),
                 fmt::format("did you mean \"{}\"?", Nearest(name, names)));
}

void SetOtherRolesApart(Config& config, const Paths& paths) {
  for (const auto& [name, fallback] : ReadSettings<Bindings>(paths.profiles / "roles.json")) {
    const auto own = config.roles.extract(name);
    if (own) config.ProfileNamed(own.mapped());
    const std::string usual = config.roles.contains(fallback) ? config.roles.at(fallback) : "";
    config.other_roles[name] = own ? own.mapped() : usual;
  }
}

void ExpandHome(std::string& path) {
  if (const auto home = GetVariable("HOME"); home && path.starts_with("~/"))
    path.replace(0, 1, *home);
}

void CheckJobSettings(const Config& config) {
  for (const std::string& path : config.writable) {
    if (path.starts_with('/')) continue;
    throw WrongValueError(
        config.source,
        fmt::format(R"("writable" has "{}", but each entry must start with / or ~/)", path));
  }
  for (const std::string& name : config.test_env) {
    if (IsVariableName(name)) continue;
    // The entry is not shown, since it may be NAME=value.
    throw WrongValueError(config.source,
                          R"("test_env" must list only names of variables, as in ["MY_API_KEY"])");
  }
}

void CheckConfig(const Config& config) {
  for (const auto& [name, profile] : config.profiles) {
    CheckProfile(name, profile, config.source);
    CheckFallbacks(config, name);
  }
  CheckBindings(config, config.roles);
  for (const std::string& name : Roles()) {
    if (name == role::kJudge || config.roles.contains(name)) continue;
    throw WrongValueError(config.source, fmt::format("\"roles.{}\" is required", name));
  }
  for (const auto& [name, host] : config.hosts) {
    if (name.empty() || Contains(name, "/")) {
      throw WrongValueError(config.source,
                            fmt::format("\"hosts.{}\" must be a host's name, not a URL", name));
    }
    if (!host.token.empty() && !(host.token.starts_with("${") && host.token.ends_with('}'))) {
      throw WrongValueError(
          config.source,
          fmt::format("\"hosts.{}.token\" must be a reference, as in \"${{MY_TOKEN}}\"", name));
    }
  }
  if (!config.worktrees_dir.empty() && !config.worktrees_dir.starts_with('/'))
    throw WrongValueError(config.source, "\"worktrees_dir\" must start with / or ~/");
  CheckJobSettings(config);
  if (config.rounds < 1 || config.rounds > kMaxRounds) {
    throw WrongValueError(config.source, fmt::format("\"rounds\" must be 1 to {}", kMaxRounds));
  }
}

std::string HarnessOfStarter(const fs::path& starter) {
  return SettingsFrom<Config>(ParseFile(starter), starter).profiles.begin()->second.harness;
}

}  // namespace

const Strings& Roles() {
  static const Strings roles{role::kPlanner, role::kImplementer, role::kReviewer, role::kJudge};
  return roles;
}

const Profile& Config::ProfileNamed(const std::string& name) const {
  if (const auto found = profiles.find(name); found != profiles.end()) return found->second;
  Strings names;
  for (const auto& [known, profile] : profiles) names.push_back(known);
  throw Refused(
      fmt::format("{} has no profile \"{}\"", source.string(), name),
      names.empty() ? "add it under \"profiles\"" : "add it, or use one of: " + Join(names, ", "));
}

Strings Config::WithFallbacks(const std::string& profile) const {
  Strings names = ProfileNamed(profile).fallback;
  names.insert(names.begin(), profile);
  return names;
}

const std::string& Config::ProfileFor(const std::string& name) const {
  if (other_roles.contains(name)) return other_roles.at(name);
  if (roles.contains(name)) return roles.at(name);
  if (name == role::kJudge) return roles.at(role::kReviewer);
  throw NotARole(name, other_roles);
}

std::vector<fs::path> Starters(const Paths& paths) {
  std::vector<fs::path> starters;
  std::vector<fs::path> bridged;
  for (const fs::path& starter : ListDirectory(paths.profiles / "starters"))
    (HarnessOfStarter(starter) == starter.stem() ? starters : bridged).push_back(starter);
  starters.insert(starters.end(), bridged.begin(), bridged.end());
  return starters;
}

fs::path FindStarter(const Paths& paths, const StarterFilter& is_allowed) {
  Strings programs;
  Strings refused;
  for (const fs::path& starter : Starters(paths)) {
    const std::string name = starter.stem();
    programs.push_back(name);
    if (!FindProgram(name, CurrentEnvironment())) continue;
    if (!is_allowed || is_allowed(HarnessOfStarter(starter))) return starter;
    refused.push_back(name);
  }
  if (!refused.empty()) {
    throw Refused("no coding agent on PATH has a plugin that may run: " + Join(refused, ", "),
                  "to see why: bottega plugin list");
  }
  throw Refused("no coding agent is on PATH; looked for " + Join(programs, ", "),
                fmt::format("install one and sign in, or describe yours in {}",
                            paths.config_file().string()));
}

Config LoadConfig(const Paths& paths, const StarterFilter& is_allowed) {
  const bool configured = fs::exists(fs::symlink_status(paths.config_file()));
  const fs::path file = configured ? paths.config_file() : FindStarter(paths, is_allowed);
  json::value value = ParseFile(file);
  RequireKnownVersion(value, Config::kVersion, file);
  RefuseNullCommands(value, file);
  auto config = SettingsFrom<Config>(value, file);
  config.source = file;
  // "judge": null is how a file says that it has none.
  std::erase_if(config.roles, [](const auto& binding) { return binding.second.empty(); });
  ExpandHome(config.worktrees_dir);
  std::ranges::for_each(config.writable, ExpandHome);
  SetOtherRolesApart(config, paths);
  CheckConfig(config);
  return config;
}

Config WrittenConfig(const Paths& paths) {
  return fs::exists(paths.config_file()) ? LoadConfig(paths) : Config{};
}

Hosts LoadHosts(const Paths& paths) {
  Hosts hosts;
  for (const auto& [name, host] : WrittenConfig(paths).hosts) hosts[Lowercase(name)] = host;
  return hosts;
}

void CheckBindings(const Config& config, const Bindings& bindings) {
  for (const auto& [name, profile] : bindings) {
    if (config.other_roles.contains(name)) {
      throw Refused(fmt::format("a task has no role \"{}\"", name),
                    "use one of: " + Join(Roles(), ", "));
    }
    if (!Has(Roles(), name)) throw NotARole(name, config.other_roles);
    config.ProfileNamed(profile);
  }
}

}  // namespace bottega
