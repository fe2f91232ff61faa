#pragma once

#include <string>

#include <bottega/common.hpp>

#include "core/system/error.hpp"
#include "core/system/files.hpp"
#include "core/system/reporter.hpp"
#include "core/system/text.hpp"

namespace bottega {

inline constexpr const char* kEntrySymbol = "bottega_plugin_entry";

/// A call into a plugin failed; `status` says in which way.
class PluginError : public Error {
 public:
  PluginError(const std::string& plugin, const sdk::Error& error);
  bottega_status status() const { return status_; }

 private:
  bottega_status status_;
};

/// A copy of a library's bytes that nothing can change, so what was hashed is what runs.
class SealedLibrary {
 public:
  /// Refuses a file that everyone may write.
  explicit SealedLibrary(fs::path path);

  std::string name() const { return path_.stem(); }
  const fs::path& path() const { return path_; }
  const std::string& sha256() const { return sha256_; }

  /// Read before Load, without running it.
  Strings Exports() const;

  /// Runs the library's code. Refuses one that is not a plugin for this bottega.
  const bottega_plugin& Load();

 private:
  fs::path path_;
  Descriptor copy_;
  std::string sha256_;
};

/// A loaded and opened plugin.
class Plugin {
 public:
  Plugin(SealedLibrary library, Reporter& reporter);
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;
  ~Plugin();

  std::string name() const { return library_.name(); }
  std::string version() const { return table_.version; }
  const std::string& sha256() const { return library_.sha256(); }
  Strings interfaces() const;
  void* self() const { return self_; }

  bool Offers(const char* interface_id) const;
  /// Refuses when the plugin does not offer the interface.
  const void* Require(const char* interface_id) const;

  /// Makes a call and gives its reply's payload. Throws PluginError.
  std::string Call(const std::function<bottega_status(const bottega_reply*)>& call) const;

  /// For a reply that does not have the published shape.
  Error BadReply(const std::exception& problem) const;

 private:
  SealedLibrary library_;
  const bottega_plugin& table_;
  bottega_host services_;
  void* self_ = nullptr;
};

}  // namespace bottega
