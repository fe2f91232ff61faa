#include "core/kit/worker.hpp"

#include <csignal>

#include <fmt/core.h>

#include "core/host/plugins.hpp"
#include "core/host/service.hpp"
#include "core/kit/harness_checks.hpp"
#include "core/kit/recordings.hpp"
#include "core/kit/service_checks.hpp"
#include "core/system/environment.hpp"
#include "core/system/json_file.hpp"

namespace bottega::kit {
namespace {

std::vector<void (*)(int)> SignalHandlers() {
  std::vector<void (*)(int)> handlers;
  for (int signal = 1; signal < NSIG; ++signal) {
    struct sigaction action{};
    ::sigaction(signal, nullptr, &action);
    handlers.push_back(action.sa_handler);
  }
  return handlers;
}

/// What a plugin shares with its host, and has to leave alone.
struct ProcessState {
  fs::path directory = fs::current_path();
  Environment environment = CurrentEnvironment();
  std::vector<void (*)(int)> handlers = SignalHandlers();
};

void DemandUnchanged(const ProcessState& before) {
  const ProcessState after;
  Demand(after.directory == before.directory, "it changed the working directory");
  Demand(after.environment == before.environment, "it changed the environment");
  Demand(after.handlers == before.handlers, "it changed a signal handler");
}

void CheckTable(Fixture& fixture) {
  const Plugin& plugin = fixture.plugin;
  const Strings listed = plugin.interfaces();
  Demand(!plugin.version().empty(), "its version is empty");
  Demand(!plugin.Offers("bottega.unheard-of/1"), "it gives a table for an id that it cannot know");
  for (const std::string& id : listed) {
    Demand(plugin.Offers(id.c_str()), "it lists " + id + ", and gives no table for it");
  }
  Strings known;
  for (const char* id : {BOTTEGA_HARNESS_1, BOTTEGA_FORGE_1, BOTTEGA_TRACKER_1}) {
    if (!plugin.Offers(id)) continue;
    Demand(Has(listed, id), fmt::format("it gives a table for {}, and does not list it", id));
    known.emplace_back(id);
  }
  Demand(!known.empty(), "it offers no interface that this bottega knows");
  for (const std::string& id : known) {
    // Each constructor refuses a table with a null member.
    if (id == BOTTEGA_HARNESS_1) {
      const Harness harness(plugin);
    } else {
      const Service service(plugin, id.c_str());
    }
  }
  fixture.remark = fmt::format("{} {}: {}", plugin.name(), plugin.version(), Join(listed, ", "));
}

Check CheckNamedIn(const Orders& orders, const Plugin& plugin) {
  if (orders.check == kTableCheck) return {kTableCheck, CheckTable};
  for (const Check& check : ChecksFor(plugin.interfaces(), orders.streams)) {
    if (check.name == orders.check) return check;
  }
  throw Breach("its interfaces or recordings changed while it was being checked");
}

/// Loads the plugin, makes the check, and closes the plugin.
void TryPlugin(const Orders& orders, Verdict& verdict) {
  SilentReporter reporter;
  SealedLibrary library = SealForChecking(Paths::FromEnvironment(), orders.library, reporter);
  Demand(library.sha256() == orders.sha256, "the file changed while it was being checked");
  const Plugin plugin(std::move(library), reporter);
  verdict.version = plugin.version();
  verdict.interfaces = plugin.interfaces();
  Fixture fixture{plugin, {orders.ground}, orders.profile, orders.is_authors_profile};
  CheckNamedIn(orders, plugin).run(fixture);
  verdict.detail = fixture.remark;
}

Verdict VerdictOn(const Orders& orders) {
  Verdict verdict;
  try {
    const ProcessState before;
    TryPlugin(orders, verdict);
    DemandUnchanged(before);
    verdict.status = CheckStatus::kPassed;
  } catch (const Skip& skip) {
    verdict.status = CheckStatus::kSkipped;
    verdict.detail = skip.what();
  } catch (const sdk::JsonError& error) {
    verdict.detail = std::string("it gave a bad reply: ") + error.what();
  } catch (const std::exception& error) {
    verdict.detail = error.what();
  }
  return verdict;
}

}  // namespace

SealedLibrary SealForChecking(const Paths& paths, const fs::path& file, Reporter& reporter) {
  SealedLibrary library(file);
  Plugins(paths.plugins, [] { return OrganizationPins(); }, reporter).Admit(library);
  return library;
}

std::vector<Check> ChecksFor(const Strings& interfaces, const fs::path& streams) {
  std::vector<Check> checks;
  const auto add = [&](const std::vector<Check>& more) {
    checks.insert(checks.end(), more.begin(), more.end());
  };
  if (Has(interfaces, BOTTEGA_HARNESS_1)) {
    add(LaunchChecks());
    add(SessionChecks());
  }
  if (Has(interfaces, BOTTEGA_FORGE_1)) add(ForgeChecks());
  if (Has(interfaces, BOTTEGA_TRACKER_1)) add(TrackerChecks());
  if (!streams.empty()) add(RecordingChecks(streams));
  return checks;
}

int WorkerMain() {
  const auto orders = sdk::Decode<Orders>(Descriptor::StandardInput().ReadAll());
  WriteStored(orders.verdict_file, VerdictOn(orders));
  return 0;
}

}  // namespace bottega::kit
