// bottega.lock: which builds of which plugins may run.
#pragma once

#include <map>
#include <optional>

#include <boost/describe/class.hpp>

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega {

inline constexpr const char* kLockFileName = "bottega.lock";

/// A library matches when it has one of the hashes, or ships with one of the bottega versions.
struct Pin {
  std::string version;             ///< The plugin's own, for the person who reviews the file.
  std::optional<Strings> hashes;   ///< "sha256:<digits>"
  std::optional<Strings> bundled;  ///< Versions of bottega.
};
BOOST_DESCRIBE_STRUCT(Pin, (), (version, hashes, bundled))

/// What is known of a library without running it.
struct Fingerprint {
  std::string name;
  std::string sha256;
  std::string bundled_with;  ///< This bottega's version, if the file is one of its own.
};

enum class PinVerdict { kAllowed, kUnlisted, kDifferent };

struct PinFile {
  static constexpr int kVersion = 1;
  int schema_version = kVersion;
  std::map<std::string, Pin> plugins;
  fs::path path;
  bool is_organizations = false;

  PinVerdict Judge(const Fingerprint& library) const;
  /// Allows `library`, by its hash or as a bundled one. With `keep`, what was allowed stays so.
  void Allow(const Fingerprint& library, const std::string& version, bool as_bundled, bool keep);
};
BOOST_DESCRIBE_STRUCT(PinFile, (), (schema_version, plugins))

void WritePins(const PinFile& pins);

/// /etc/bottega/bottega.lock if it exists, and the file that BOTTEGA_PLUGIN_LOCK names; but not
/// `rewritten`, which whoever may write it can do without.
std::vector<PinFile> OrganizationPins(const fs::path& rewritten = {});
/// Nothing when there is no such file.
std::optional<PinFile> PinsAt(const fs::path& path);
std::optional<PinFile> RepositoryPins(const fs::path& checkout);

}  // namespace bottega
