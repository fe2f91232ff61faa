#pragma once

#include <string>

#include "core/config/paths.hpp"

namespace bottega {

/// A small project with its own origin, data and configuration, in a new temporary folder that is
/// left in place for the user to look at.
struct DemoWorld {
  fs::path root;
  fs::path checkout;
  Paths paths;
  std::string request;
  fs::path script;  ///< The folder of the scripted agents.
};

/// With `live`, the user's own configuration applies instead of the scripted agents.
DemoWorld MakeDemoWorld(const Paths& paths, const std::string& process, bool live);

}  // namespace bottega
