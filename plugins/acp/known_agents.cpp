#include "known_agents.hpp"

#include <algorithm>

namespace bottega::acp {

void AddUnlessDefault(const char* flag, const std::string& value, sdk::Launch& launch) {
  if (value != kDefault) launch.argv.push_back(flag + value);
}

const KnownAgent* FindKnownAgent(const std::string& name) {
  static const std::vector<KnownAgent> agents{
      {.name = "gemini",
       .package = "@google/gemini-cli",
       .tested_version = "0.72.0",
       .sign_in_hint = "run gemini once and sign in, or set GEMINI_API_KEY",
       .efforts = {kDefault},
       .prepare = PrepareGemini},
      {.name = "copilot",
       .package = "@github/copilot",
       .tested_version = "1.0.102",
       .sign_in_hint = "copilot login",
       .efforts = {kDefault, "none", "minimal", "low", "medium", "high", "xhigh", "max"},
       .speaks_as_model = true,
       .prepare = PrepareCopilot}};
  if (name.empty()) return nullptr;
  const auto found = std::ranges::find(agents, name, &KnownAgent::name);
  if (found != agents.end()) return &*found;
  throw sdk::Error(
      BOTTEGA_INVALID, "\"options.agent\" cannot be \"" + name + '"',
      R"(use "gemini" or "copilot"; for any other, give "program" and "args" instead)");
}

}  // namespace bottega::acp
