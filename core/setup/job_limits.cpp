#include "core/setup/job_limits.hpp"

#include <fmt/core.h>

#include "core/dispatch/launcher.hpp"

namespace bottega {
namespace {

std::string CureForProtection(const fs::path& program) {
  const fs::path restriction = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";
  if (fs::exists(restriction) && ReadBytes(restriction).starts_with('1')) {
    const std::string profile = fmt::format(
        "abi <abi/4.0>, profile bottega \"{}\" flags=(unconfined) {{ userns, }}", program.string());
    return "have AppArmor allow namespaces: " + ShellLine({"echo", profile}) +
           " | sudo tee /etc/apparmor.d/bottega && sudo apparmor_parser -r /etc/apparmor.d/bottega";
  }
  return "allow namespaces: in a container, run as an ordinary user with --security-opt "
         "seccomp=unconfined --security-opt apparmor=unconfined; elsewhere: sudo sysctl "
         "user.max_user_namespaces=15000";
}

}  // namespace

Diagnosis ExamineProtection(const fs::path& program) {
  const Ending ending = TryConfinement();
  const std::string limited = "this system can limit where agents and tests write";
  if (ending.confinement == Confinement::kMounts) return {"protection", Health::kOk, limited};
  if (ending.confinement == Confinement::kLandlock) {
    return {"protection", Health::kOk,
            limited + ", through Landlock. If they need to start a container or a sandbox, " +
                CureForProtection(program)};
  }
  return {"protection", Health::kWarning,
          fmt::format("agents and tests can write wherever you can ({}); your uncommitted work is "
                      "saved under refs/bottega/checkout/ before they start",
                      ending.unprotected),
          "use a kernel with Landlock, or " + CureForProtection(program)};
}

std::optional<Diagnosis> WarningOfOptOut(const Agent& agent) {
  if (agent.profile.launcher != kNoLauncher || agent.is_confined()) return std::nullopt;
  return Diagnosis{
      "launcher", Health::kWarning,
      fmt::format("the agents of the profile \"{}\" can write wherever you can", agent.name),
      R"(in config.json, remove "launcher": "none", and list what they need in "writable")"};
}

std::optional<Diagnosis> WarningOfOptOut(const Settings& settings) {
  if (settings.test_launcher != kNoLauncher) return std::nullopt;
  return Diagnosis{"test_launcher", Health::kWarning,
                   "the tests and setup_cmd can write wherever you can",
                   R"(remove "test_launcher": "none" from bottega.json, and list what they need )"
                   R"(in "writable" in config.json)"};
}

std::optional<Diagnosis> WarningOfBudget(const Agent& agent) {
  if (!agent.ignores_budget) return std::nullopt;
  return Diagnosis{"max_budget_usd", Health::kWarning,
                   fmt::format("{} cannot enforce the max_budget_usd of the profile \"{}\"",
                               agent.profile.harness, agent.name),
                   R"(remove it, and limit that profile's runs with "timeout")"};
}

}  // namespace bottega
