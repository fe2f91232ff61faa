#include "core/config/pins.hpp"

#include <unistd.h>

#include <fmt/core.h>

#include "core/system/environment.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

constexpr const char* kHashScheme = "sha256:";

bool IsHash(const std::string& hash) {
  constexpr std::size_t kDigits = 64;
  const std::size_t start = std::string_view(kHashScheme).size();
  return hash.starts_with(kHashScheme) && hash.size() == start + kDigits &&
         hash.find_first_not_of("0123456789abcdef", start) == std::string::npos;
}

void TidyHashes(const std::string& name, Strings& hashes, const fs::path& path) {
  for (std::string& hash : hashes) {
    hash = Lowercase(Trim(hash));
    if (IsHash(hash)) continue;
    throw WrongValueError(
        path,
        fmt::format(R"("plugins.{}.hashes" must each be "{}" and 64 digits)", name, kHashScheme));
  }
}

bool Lists(const std::optional<Strings>& list, const std::string& value) {
  return list && Has(*list, value);
}

/// A link to nowhere counts, so that it is refused rather than passed over.
bool IsThere(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

/// Refuses a file that cannot be read whole: a lock in doubt allows nothing.
PinFile ReadPins(const fs::path& path) {
  if (!fs::is_regular_file(path)) {
    throw Refused("the plugin lock " + path.string() + " is missing, so no plugin may run",
                  "restore it, or ask whoever set it up");
  }
  const json::value value = ParseFile(path);
  RequireKnownVersion(value, PinFile::kVersion, path);
  auto pins = SettingsFrom<PinFile>(value, path);
  pins.path = path;
  for (auto& [name, pin] : pins.plugins) {
    if (pin.hashes) TidyHashes(name, *pin.hashes, path);
  }
  return pins;
}

}  // namespace

PinVerdict PinFile::Judge(const Fingerprint& library) const {
  const auto found = plugins.find(library.name);
  if (found == plugins.end()) return PinVerdict::kUnlisted;
  const Pin& pin = found->second;
  const bool is_bundled = !library.bundled_with.empty() && Lists(pin.bundled, library.bundled_with);
  return is_bundled || Lists(pin.hashes, kHashScheme + library.sha256) ? PinVerdict::kAllowed
                                                                       : PinVerdict::kDifferent;
}

void PinFile::Allow(const Fingerprint& library, const std::string& version, bool as_bundled,
                    bool keep) {
  Pin& pin = plugins[library.name];
  if (!keep) pin = {};
  pin.version = version;
  std::optional<Strings>& list = as_bundled ? pin.bundled : pin.hashes;
  const std::string value = as_bundled ? library.bundled_with : kHashScheme + library.sha256;
  if (!list) list.emplace();
  if (!Has(*list, value)) list->push_back(value);
}

void WritePins(const PinFile& pins) {
  json::value value = sdk::ToJson(pins);
  for (auto& entry : value.at("plugins").as_object()) {
    json::object& pin = entry.value().as_object();
    for (const char* key : {"hashes", "bundled"}) {
      if (pin[key].is_null()) pin.erase(key);
    }
  }
  WriteFile(pins.path, Pretty(value), Durability::kSynced);
}

std::vector<PinFile> OrganizationPins(const fs::path& rewritten) {
  std::vector<fs::path> paths;
  const fs::path system = fs::path("/etc/bottega") / kLockFileName;
  if (IsThere(system)) paths.push_back(system);
  if (const auto named = GetVariable("BOTTEGA_PLUGIN_LOCK")) paths.emplace_back(*named);
  std::vector<PinFile> files;
  for (const fs::path& path : paths) {
    const bool is_rewritten = fs::weakly_canonical(fs::absolute(path)) == rewritten &&
                              ::access(rewritten.parent_path().c_str(), W_OK) == 0;
    if (!is_rewritten) files.emplace_back(ReadPins(path)).is_organizations = true;
  }
  return files;
}

std::optional<PinFile> PinsAt(const fs::path& path) {
  return IsThere(path) ? std::optional(ReadPins(path)) : std::nullopt;
}

std::optional<PinFile> RepositoryPins(const fs::path& checkout) {
  return PinsAt(checkout / kLockFileName);
}

}  // namespace bottega
