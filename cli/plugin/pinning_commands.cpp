#include <fmt/core.h>

#include "cli/handlers.hpp"
#include "cli/json_output.hpp"
#include "cli/render.hpp"
#include "core/setup/pinning.hpp"

namespace bottega::cli {

int PluginList(Invocation& call) {
  const std::vector<PluginEntry> entries = ListPlugins(call.context().plugins);
  if (PrintJson(call.console(), entries)) return kExitDone;
  std::vector<Strings> rows{{"NAME", "VERSION", "INTERFACES", "SHA256", "PATH", "STATUS"}};
  for (const PluginEntry& entry : entries) {
    rows.push_back(
        {entry.name, entry.version.value_or("-"),
         entry.interfaces.empty() ? "-" : ReplaceAll(Join(entry.interfaces, ","), "bottega.", ""),
         git::Abbreviated(entry.sha256.value_or("-")), ShortPath(entry.path), entry.status});
  }
  call.console().Line(Table(rows));
  return kExitDone;
}

int PluginLock(Invocation& call) {
  const Arguments& arguments = call.arguments();
  const std::string output = arguments.Text("--output");
  const fs::path file = output.empty() ? call.repository().checkout() / kLockFileName
                                       : fs::weakly_canonical(fs::absolute(output));
  const PinFile pins = PinPlugins(call.context(), file,
                                  {.names = arguments.List("names"),
                                   .add = arguments.Has("--add"),
                                   .bundled = arguments.Has("--bundled")});
  if (PrintJson(call.console(), pins)) return kExitDone;
  Strings names;
  for (const auto& [name, pin] : pins.plugins) names.push_back(name);
  call.console().Line(fmt::format("{} allows: {}", ShortPath(pins.path), Join(names, ", ")));
  call.console().Line(output.empty()
                          ? "next: review it and commit it"
                          : "next: review it, and install it as /etc/bottega/bottega.lock");
  return kExitDone;
}

int PluginVerify(Invocation& call) {
  const Verification verification = VerifyPlugins(call.context().plugins);
  Console& console = call.console();
  PrintJson(console, verification);
  if (!verification.problems.empty()) {
    throw Refused(
        Join(verification.problems, "\n"),
        "install the pinned builds, or pin those that you trust: bottega plugin lock --add NAME");
  }
  if (verification.locks.empty())
    console.Line("no lock is in force; to write one: bottega plugin lock");
  for (const fs::path& lock : verification.locks) console.Line("satisfied: " + ShortPath(lock));
  if (!verification.left_out.empty()) {
    console.Line("not listed, so never loaded: " + Join(verification.left_out, ", "));
  }
  return kExitDone;
}

}  // namespace bottega::cli
