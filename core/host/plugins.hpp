#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "core/config/config.hpp"
#include "core/config/pins.hpp"
#include "core/host/plugin.hpp"

namespace bottega {

/// Finds plugins by name, holds them to the locks, and loads each on its first use. Several threads
/// may use it at once.
class Plugins {
 public:
  /// Asked once, when the first plugin is needed.
  using LockSource = std::function<std::vector<PinFile>()>;

  /// The last of `directories` holds bottega's own plugins.
  Plugins(std::vector<fs::path> directories, LockSource lock_source, Reporter& reporter);

  const Plugin& Get(const std::string& name);
  /// Whether Get would find it and may load it. It runs none of its code.
  bool IsAllowed(const std::string& name);
  /// The same, for choosing among starter profiles.
  StarterFilter Allowed() {
    return [this](const std::string& name) { return IsAllowed(name); };
  }

  /// Each name, with the first file that has it.
  std::map<std::string, fs::path> Installed() const;
  /// Refuses a name that is not installed.
  fs::path Find(const std::string& name) const;
  Fingerprint FingerprintOf(const SealedLibrary& library) const;
  const std::vector<PinFile>& locks();
  /// Refuses a library that any lock does not allow.
  void Admit(const SealedLibrary& library);

 private:
  std::vector<fs::path> directories_;
  LockSource lock_source_;
  Reporter& reporter_;
  std::recursive_mutex mutex_;
  std::optional<std::vector<PinFile>> locks_;
  std::map<std::string, std::unique_ptr<Plugin>> loaded_;
};

}  // namespace bottega
