// For the authors of plugins.
#include <fmt/core.h>

#include "cli/handlers.hpp"
#include "cli/json_output.hpp"
#include "cli/render.hpp"
#include "core/kit/conformance.hpp"
#include "core/kit/scaffold.hpp"
#include "core/system/interrupt.hpp"

namespace bottega::cli {
namespace {

std::string ConformanceText(const kit::Conformance& report) {
  std::vector<Strings> rows;
  std::map<kit::CheckStatus, int> counts;
  for (const kit::CheckResult& check : report.checks) {
    rows.push_back({sdk::NameOf(check.status), check.name, check.detail});
    ++counts[check.status];
  }
  return fmt::format("{}\n{}: {} passed, {} failed, {} skipped", Table(rows), report.name,
                     counts[kit::CheckStatus::kPassed], counts[kit::CheckStatus::kFailed],
                     counts[kit::CheckStatus::kSkipped]);
}

}  // namespace

int PluginCheck(Invocation& call) {
  constexpr int kDefaultSeconds = 120;
  constexpr int kMostSeconds = 24 * 60 * 60;
  const Arguments& arguments = call.arguments();
  CatchInterrupts();
  const kit::Conformance report = kit::CheckPlugin(
      call.context(),
      {.library = arguments.Text("file"),
       .streams = arguments.Text("--streams"),
       .model = arguments.Text("--model"),
       .effort = arguments.Text("--effort"),
       .options = arguments.Text("--options"),
       .timeout_seconds = arguments.Count("--timeout", kMostSeconds).value_or(kDefaultSeconds)});
  if (!PrintJson(call.console(), report)) call.console().Line(ConformanceText(report));
  return report.passed ? kExitDone : kExitRefused;
}

int PluginNew(Invocation& call) {
  const std::string name = call.arguments().Text("name");
  const Paths& paths = call.context().paths;
  Console& console = call.console();
  const std::string kind = call.arguments().Text("--kind");
  const Strings files =
      kit::WriteScaffold(paths, kind.empty() ? "harness" : kind, fs::current_path(), name);
  if (call.context().plugins.Installed().contains(name)) {
    console.Warning(fmt::format("a plugin named {} is installed, and only one can be used", name));
  }
  const bool has_sdk = fs::exists(paths.prefix() / "lib/cmake/BottegaSDK");
  if (!has_sdk) console.Warning("this bottega has no SDK beside it; run: ./dev install PREFIX");
  const json::object result{{"name", name},
                            {"path", (fs::current_path() / name).string()},
                            {"files", sdk::ToJson(files)}};
  if (PrintJson(console, result)) return kExitDone;
  console.Line(fmt::format("wrote {}/: {}", name, Join(files, ", ")));
  console.Line(
      fmt::format("next: cd {} && cmake -B build -DCMAKE_PREFIX_PATH={} && "
                  "cmake --build build && ctest --test-dir build -V",
                  name, has_sdk ? ShellQuoted(paths.prefix().string()) : "PREFIX"));
  return kExitDone;
}

}  // namespace bottega::cli
