#include "core/setup/init.hpp"

#include "core/config/config.hpp"

namespace bottega {

bool WriteStarterConfig(const Paths& paths) {
  if (fs::exists(fs::symlink_status(paths.config_file()))) return false;
  const std::string starter = ReadBytes(FindStarter(paths));
  fs::create_directories(paths.config);
  WriteFile(paths.config_file(), starter, Durability::kSynced);
  return true;
}

}  // namespace bottega
