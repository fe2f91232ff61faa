#include "core/setup/init.hpp"

#include "core/system/json_file.hpp"

namespace bottega {

Strings HarnessesOnPath(const Paths& paths) {
  Strings found;
  for (const fs::path& starter : Starters(paths)) {
    if (FindProgram(starter.stem(), CurrentEnvironment())) found.push_back(starter.stem());
  }
  return found;
}

std::string SettingsText(const TestProposal& proposal) {
  json::object settings{{"test_cmd", proposal.test_cmd}};
  if (!proposal.setup_cmd.empty()) settings["setup_cmd"] = proposal.setup_cmd;
  return Pretty(settings);
}

std::optional<std::string> WriteStarterConfig(const Paths& paths, const StarterFilter& is_allowed) {
  if (fs::exists(fs::symlink_status(paths.config_file()))) return std::nullopt;
  const fs::path starter = FindStarter(paths, is_allowed);
  fs::create_directories(paths.config);
  WriteFile(paths.config_file(), ReadBytes(starter), Durability::kSynced);
  return starter.stem();
}

}  // namespace bottega
