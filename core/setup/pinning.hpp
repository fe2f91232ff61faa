// `plugin list`, `plugin lock` and `plugin verify`.
#pragma once

#include "core/host/context.hpp"

namespace bottega {

struct PluginEntry {
  std::string name;
  std::optional<std::string> version;  ///< Only a plugin that was loaded can say it.
  Strings interfaces;
  fs::path path;
  std::optional<std::string> sha256;
  std::string status = "ok";  ///< Or why it cannot be used.
};
BOOST_DESCRIBE_STRUCT(PluginEntry, (), (name, version, interfaces, path, sha256, status))

/// Loads only those that the locks allow.
std::vector<PluginEntry> ListPlugins(Plugins& plugins);

struct PinRequest {
  Strings names;  ///< Empty for every usable one.
  bool add = false;
  bool bundled = false;
};

/// Writes the lock `file`. It loads the plugins that it pins, whatever that lock said before,
/// but never one that an organization's other lock refuses.
PinFile PinPlugins(Context& context, const fs::path& file, const PinRequest& request);

struct Verification {
  std::vector<fs::path> locks;
  Strings problems;
  Strings left_out;  ///< bottega's own plugins that a lock does not list, and so turns off.
};
BOOST_DESCRIBE_STRUCT(Verification, (), (locks, problems, left_out))

/// Runs no plugin's code.
Verification VerifyPlugins(Plugins& plugins);

}  // namespace bottega
