#include "core/task/untrusted.hpp"

#include <fmt/core.h>

#include "core/task/briefing.hpp"

namespace bottega::task {
namespace {

constexpr const char* kSandboxLauncher = "sandbox";

}  // namespace

void Distrust(Session& session) {
  git::TurnHooksOff();
  session.protection().ShareNothing();
}

Settings SandboxedIfUntrusted(Settings settings, const Orders& orders) {
  if (orders.is_untrusted) settings.test_launcher = settings.setup_launcher = kSandboxLauncher;
  return settings;
}

Strings ProfilesOutsideSandbox(const Config& config, const Bindings& roles) {
  Strings outside;
  for (const auto& [role, profile] : roles) {
    for (const std::string& name : config.WithFallbacks(profile)) {
      if (config.ProfileNamed(name).launcher != kSandboxLauncher && !Has(outside, name))
        outside.push_back(name);
    }
  }
  return outside;
}

void RequireSandboxIfUntrusted(Task& task) {
  const Orders& orders = task.state().created.orders;
  if (!orders.is_untrusted) return;
  const std::string cause =
      fmt::format("task {} holds the code of someone who is not a collaborator", task.id());
  // Hooks are turned off for a whole command, and the other tasks need theirs.
  if (!git::AreHooksOff())
    throw Refused(cause + ", so it cannot run beside other tasks", task.Command("resume"));
  const Config& config = task.session().config();
  const Strings outside = ProfilesOutsideSandbox(config, RolesAtWork(task.roles(), orders));
  if (outside.empty()) return;
  throw Refused(
      cause + ", and these profiles would run it outside the sandbox: " + Summarize(outside),
      fmt::format(R"(set "launcher": "sandbox" for them in {})",
                  task.node().context().paths.config_file().string()));
}

}  // namespace bottega::task
