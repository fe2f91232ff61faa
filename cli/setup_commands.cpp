#include <fmt/core.h>

#include "cli/handlers.hpp"
#include "cli/json_output.hpp"
#include "cli/render.hpp"
#include "core/setup/doctor.hpp"
#include "core/setup/init.hpp"

namespace bottega::cli {

int Init(Invocation& call) {
  const Paths& paths = call.context().paths;
  const bool written = WriteStarterConfig(paths, call.context().plugins.Allowed());
  const json::object result{{"config", paths.config_file().string()}, {"written", written}};
  if (PrintJson(call.console(), result)) return kExitDone;
  const std::string file = ShortPath(paths.config_file());
  call.console().Line(written ? "wrote " + file : file + " exists already, and was left as it is");
  call.console().Line("next: bottega doctor");
  return kExitDone;
}

int Doctor(Invocation& call) {
  const std::vector<Finding> findings = Diagnose(call.context(), fs::current_path());
  const bool has_fault = std::ranges::count(findings, Health::kFault, &Finding::status) > 0;
  if (!PrintJson(call.console(), findings)) {
    std::vector<Strings> rows;
    for (const Finding& finding : findings) {
      rows.push_back({sdk::NameOf(finding.status), finding.check, finding.detail});
      if (!finding.hint.empty()) rows.push_back({"", "", "fix: " + finding.hint});
    }
    call.console().Line(Table(rows));
  }
  return has_fault ? kExitRefused : kExitDone;
}

}  // namespace bottega::cli
