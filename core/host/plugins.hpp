#pragma once

#include <map>
#include <memory>

#include "core/host/plugin.hpp"

namespace bottega {

/// Finds plugins by name, and loads each on its first use.
class Plugins {
 public:
  Plugins(std::vector<fs::path> directories, Reporter& reporter);

  const Plugin& Get(const std::string& name);
  /// Whether Get would find it and may load it. It runs none of its code.
  bool IsAllowed(const std::string& name) const;

 private:
  fs::path Find(const std::string& name) const;

  std::vector<fs::path> directories_;
  Reporter& reporter_;
  std::map<std::string, std::unique_ptr<Plugin>> loaded_;
};

}  // namespace bottega
