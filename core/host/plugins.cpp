#include "core/host/plugins.hpp"

#include <fmt/core.h>

#include "core/system/text.hpp"

namespace bottega {

Plugins::Plugins(std::vector<fs::path> directories, Reporter& reporter)
    : directories_(std::move(directories)), reporter_(reporter) {}

const Plugin& Plugins::Get(const std::string& name) {
  std::unique_ptr<Plugin>& plugin = loaded_[name];
  if (!plugin) plugin = std::make_unique<Plugin>(SealedLibrary(Find(name)), reporter_);
  return *plugin;
}

bool Plugins::IsAllowed(const std::string& name) const {
  try {
    Find(name);
    return true;
  } catch (const Error&) {
    return false;
  }
}

// Names are compared, never joined to a path, so a repository cannot name a file of its own.
fs::path Plugins::Find(const std::string& name) const {
  Strings installed;
  for (const fs::path& directory : directories_) {
    for (const fs::path& file : ListDirectory(directory)) {
      if (file.extension() != ".so") continue;
      if (file.stem() == name) return file;
      installed.push_back(file.stem());
    }
  }
  throw Refused(fmt::format("there is no plugin named \"{}\"", name),
                installed.empty() ? "reinstall bottega: its own plugins are missing"
                                  : fmt::format("did you mean \"{}\"?", Nearest(name, installed)));
}

}  // namespace bottega
