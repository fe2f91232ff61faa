#include <cstdlib>

#include <bottega/call.hpp>
#include <fmt/core.h>

#include "core/kit/harness_checks.hpp"
#include "core/system/environment.hpp"

namespace bottega::kit {
namespace {

namespace restriction = sdk::restriction;

Skip NeedsProfile(const std::string& refusal) {
  return Skip("it needs --options, --model or --effort (" + refusal + ")");
}

const bottega_harness_1& HarnessTableOf(const Fixture& fixture) {
  return *static_cast<const bottega_harness_1*>(fixture.plugin.Require(BOTTEGA_HARNESS_1));
}

Answer AskProbe(const Fixture& fixture, const std::string& request) {
  return Ask("probe", [&](const bottega_reply* reply) {
    return HarnessTableOf(fixture).probe(fixture.plugin.self(), sdk::TextOf(request), reply);
  });
}

/// Nothing when the agent is not installed.
std::optional<sdk::Probe> ProbeOrSkip(const Fixture& fixture, const sdk::Profile& profile) {
  const Answer answer = AskProbe(fixture, sdk::Encode(sdk::ProbeRequest{.profile = profile}));
  if (answer.status == BOTTEGA_OK) return sdk::Decode<sdk::Probe>(answer.payload);
  if (answer.status == BOTTEGA_INVALID && !fixture.is_authors_profile) {
    throw NeedsProfile(answer.problem.message);
  }
  Demand(answer.status == BOTTEGA_UNAVAILABLE,
         "probe failed, and not as BOTTEGA_UNAVAILABLE: " + answer.problem.message);
  return std::nullopt;
}

void CheckProbe(Fixture& fixture) {
  const std::optional<sdk::Probe> probe = ProbeOrSkip(fixture, fixture.profile);
  if (!probe) {
    fixture.remark = "it says that the agent is not installed";
    return;
  }
  Demand(!probe->version.empty(), R"(its probe has no version; say "unknown" if there is none)");
  const sdk::json::value options = sdk::ToJson(fixture.profile.options);
  for (const auto& option : options.as_object()) {
    const std::string key(option.key());
    Demand(Has(probe->options, key),
           fmt::format(R"(its probe does not list the option "{}", so bottega refuses it)", key));
  }
  fixture.remark = "agent version " + probe->version;
}

void CheckProbeWithoutAgent(Fixture& fixture) {
  const std::string path = GetVariable("PATH").value_or("");
  ::setenv("PATH", fixture.ground.home().c_str(), /*replace=*/1);
  ProbeOrSkip(fixture, fixture.profile);
  ::setenv("PATH", path.c_str(), /*replace=*/1);
}

/// Each file and directory, with the time of its last change.
std::map<std::string, fs::file_time_type> ContentsOf(const fs::path& root) {
  std::map<std::string, fs::file_time_type> contents;
  for (const auto& entry : fs::recursive_directory_iterator(root)) {
    const bool is_file = entry.is_regular_file();
    contents[entry.path().lexically_relative(root)] =
        is_file ? entry.last_write_time() : fs::file_time_type();
  }
  return contents;
}

void CheckBeginChangesNothing(Fixture& fixture) {
  const auto before = ContentsOf(fixture.ground.root);
  BeginOrSkip(fixture, LaunchRequestFor(fixture));
  const auto after = ContentsOf(fixture.ground.root);
  std::map<std::string, fs::file_time_type> changes;
  std::ranges::set_symmetric_difference(before, after, std::inserter(changes, changes.end()));
  Strings names;
  for (const auto& [name, time] : changes) names.push_back(name);
  Demand(names.empty(),
         fmt::format(R"(begin changed {}; give files to the host in "files")", Summarize(names)));
}

void CheckLaunch(Fixture& fixture) {
  constexpr const char* kSecret = "a-secret-from-the-profile";
  sdk::LaunchRequest request = LaunchRequestFor(fixture);
  request.profile.env["AGENT_API_KEY"] = kSecret;
  const sdk::Launch launch = BeginOrSkip(fixture, request).launch();
  Demand(!launch.argv.front().empty(), "its argv names no program");
  Demand(!Contains(Join(launch.argv, " "), kSecret),
         "its argv, which every user can read, holds a value from the profile's env");
  for (const auto& [name, value] : launch.env) {
    Demand(!name.empty() && !Contains(name, "="), '"' + name + "\" cannot name a variable");
  }
}

/// The launch as text, without the restrictions that it claims to enforce.
std::string DeedsOf(sdk::Launch launch) {
  launch.enforces.clear();
  return sdk::Encode(launch);
}

/// A restriction can hold only if asking for it changes how the agent is started.
void CheckClaimsFor(const Fixture& fixture, const sdk::LaunchRequest& request) {
  const auto launch_of = [&](const auto& asked) { return BeginOrSkip(fixture, asked).launch(); };
  const sdk::Launch launch = launch_of(request);
  const Strings known{restriction::kNoEdits, restriction::kConfinedWrites, restriction::kNoPush,
                      restriction::kBudget};
  for (const std::string& name : launch.enforces) {
    Demand(Has(known, name),
           fmt::format(R"(it enforces "{}", which is not one of: {})", name, Join(known, ", ")));
  }
  if (Has(launch.enforces, restriction::kNoEdits)) {
    sdk::LaunchRequest editing = request;
    editing.permissions.may_edit = true;
    Demand(DeedsOf(launch_of(editing)) != DeedsOf(launch) && !request.permissions.may_edit,
           R"(it claims "no-edits" for a launch that is also that of an agent that may edit)");
  }
  if (Has(launch.enforces, restriction::kBudget)) {
    sdk::LaunchRequest unlimited = request;
    unlimited.profile.max_budget_usd.reset();
    Demand(DeedsOf(launch_of(unlimited)) != DeedsOf(launch) && request.profile.max_budget_usd,
           R"(it claims "budget" for a launch that is also that of an agent with no budget)");
  }
  // This is how `approve` asks, before there is a run.
  const sdk::LaunchRequest preview{.profile = request.profile, .permissions = request.permissions};
  for (const std::string& name : launch_of(preview).enforces) {
    Demand(Has(launch.enforces, name),
           fmt::format(R"(it claims "{}" only until it is given a worktree)", name));
  }
}

void CheckRestrictions(Fixture& fixture) {
  sdk::LaunchRequest request = LaunchRequestFor(fixture);
  const Strings run_dir = request.permissions.writable_dirs;
  const std::vector<sdk::Permissions> roles{
      {},
      request.permissions,
      {.may_run_commands = true, .writable_dirs = run_dir},
      {.allowed_commands = {{"bottega", "signal"}}, .writable_dirs = run_dir}};
  for (const sdk::Permissions& permissions : roles) {
    request.permissions = permissions;
    for (const std::optional<double> budget : {std::optional<double>(), std::optional(2.5)}) {
      request.profile.max_budget_usd = budget;
      CheckClaimsFor(fixture, request);
    }
  }
}

void CheckHarnessIgnoresUnknownKeys(Fixture& fixture) {
  const sdk::LaunchRequest request = LaunchRequestFor(fixture);
  BeginOrSkip(fixture, request);
  const std::string probe = sdk::Encode(sdk::ProbeRequest{.profile = fixture.profile});
  Demand(AskProbe(fixture, WithUnknownKeys(probe, {"profile"})).status ==
             AskProbe(fixture, probe).status,
         "probe does not ignore a key that it does not know");

  const bottega_harness_1& table = HarnessTableOf(fixture);
  void* session = nullptr;
  const std::string begin = WithUnknownKeys(sdk::Encode(request), {"profile", "permissions"});
  const Answer begun = Ask("begin", [&](const bottega_reply* reply) {
    return table.begin(fixture.plugin.self(), sdk::TextOf(begin), &session, reply);
  });
  Demand(begun.status == BOTTEGA_OK, "begin does not ignore a key that it does not know");
  const std::string exit = WithUnknownKeys(sdk::Encode(sdk::Exit{}), {});
  const Answer finished = Ask("finish", [&](const bottega_reply* reply) {
    return table.finish(session, sdk::TextOf(exit), reply);
  });
  table.end(session);
  Demand(finished.status == BOTTEGA_OK, "finish does not ignore a key that it does not know");
}

}  // namespace

sdk::LaunchRequest LaunchRequestFor(const Fixture& fixture) {
  return {.profile = fixture.profile,
          .permissions = {.may_edit = true,
                          .may_run_commands = true,
                          .writable_dirs = {fixture.ground.temporary()}},
          .worktree = fixture.ground.worktree(),
          .private_dir = fixture.ground.private_dir(),
          .command_timeout_seconds = 600,
          .guard = {"bottega", "guard"}};
}

HarnessSession BeginOrSkip(const Fixture& fixture, const sdk::LaunchRequest& request) {
  try {
    return Harness(fixture.plugin).Begin(request);
  } catch (const PluginError& error) {
    if (error.status() == BOTTEGA_UNAVAILABLE) throw Skip(error.what());
    const bool wants_profile = error.status() == BOTTEGA_INVALID && !fixture.is_authors_profile;
    if (wants_profile) throw NeedsProfile(error.what());
    throw Breach(std::string("begin failed: ") + error.what());
  }
}

std::vector<Check> LaunchChecks() {
  return {{"harness/probe", CheckProbe},
          {"harness/probe-without-agent", CheckProbeWithoutAgent},
          {"harness/begin-changes-nothing", CheckBeginChangesNothing},
          {"harness/launch", CheckLaunch},
          {"harness/restrictions", CheckRestrictions},
          {"harness/unknown-keys", CheckHarnessIgnoresUnknownKeys}};
}

}  // namespace bottega::kit
