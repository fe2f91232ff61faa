#include "core/setup/init.hpp"

namespace bottega {

bool WriteStarterConfig(const Paths& paths, const StarterFilter& is_allowed) {
  if (fs::exists(fs::symlink_status(paths.config_file()))) return false;
  const std::string starter = ReadBytes(FindStarter(paths, is_allowed));
  fs::create_directories(paths.config);
  WriteFile(paths.config_file(), starter, Durability::kSynced);
  return true;
}

}  // namespace bottega
