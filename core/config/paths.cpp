#include "core/config/paths.hpp"

#include "core/system/environment.hpp"
#include "core/system/error.hpp"
#include "core/system/text.hpp"

namespace bottega {
namespace {

fs::path UserDirectory(const char* xdg_variable, const char* under_home) {
  if (const auto set = GetVariable(xdg_variable); set && set->starts_with('/')) {
    return fs::path(*set) / "bottega";
  }
  if (const auto home = GetVariable("HOME")) return fs::path(*home) / under_home / "bottega";
  throw Refused("HOME is not set", "set HOME, or XDG_CONFIG_HOME and XDG_DATA_HOME");
}

}  // namespace

const char* Version() { return BOTTEGA_VERSION; }

namespace {

fs::path OwnPrefix() { return Paths{.program = fs::read_symlink("/proc/self/exe")}.prefix(); }

}  // namespace

fs::path ProfilesDirectory() { return OwnPrefix() / "share/bottega/profiles"; }

fs::path GrammarsDirectory() { return OwnPrefix() / "lib/bottega/grammars"; }

Paths Paths::FromEnvironment() {
  Paths paths;
  paths.program = fs::read_symlink("/proc/self/exe");
  const fs::path prefix = paths.prefix();
  paths.profiles = ProfilesDirectory();
  paths.config = UserDirectory("XDG_CONFIG_HOME", ".config");
  const auto data = GetVariable("BOTTEGA_DATA_HOME");
  paths.data = fs::weakly_canonical(
      fs::absolute(data ? fs::path(*data) : UserDirectory("XDG_DATA_HOME", ".local/share")));

  for (const std::string& entry : Split(GetVariable("BOTTEGA_PLUGIN_PATH").value_or(""), ':')) {
    // A relative entry would load code from whichever repository bottega is started in.
    if (entry.starts_with('/')) paths.plugins.emplace_back(entry);
  }
  paths.plugins.push_back(paths.data / "plugins");
  paths.plugins.push_back(prefix / "lib/bottega/plugins");
  return paths;
}

}  // namespace bottega
