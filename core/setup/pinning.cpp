#include "core/setup/pinning.hpp"

#include <fmt/core.h>

namespace bottega {
namespace {

PluginEntry EntryFor(Plugins& plugins, const std::string& name, const fs::path& path) {
  PluginEntry entry{.name = name, .path = path};
  try {
    entry.sha256 = SealedLibrary(path).sha256();
    const Plugin& plugin = plugins.Get(name);
    entry.sha256 = plugin.sha256();
    entry.version = plugin.version();
    entry.interfaces = plugin.interfaces();
  } catch (const Error& error) {
    entry.status = OneLine(error.what());
  }
  return entry;
}

void PinOne(Plugins& plugins, const std::string& name, const PinRequest& request, PinFile& pins,
            Reporter& reporter) {
  SealedLibrary library(plugins.Find(name));
  plugins.Admit(library);
  const Fingerprint fingerprint = plugins.FingerprintOf(library);
  if (pins.Judge(fingerprint) == PinVerdict::kDifferent) {
    reporter.Warning(fmt::format("{} is not the build that was pinned; pinning {}, sha256:{}", name,
                                 library.path().string(), library.sha256()));
  }
  const bool as_bundled = request.bundled && !fingerprint.bundled_with.empty();
  pins.Allow(fingerprint, library.Load().version, as_bundled, request.add);
}

void VerifyOne(Plugins& plugins, const fs::path& path, Verification& verification) {
  try {
    const SealedLibrary library(path);
    const Fingerprint fingerprint = plugins.FingerprintOf(library);
    const auto omits = [&](const PinFile& lock) { return !lock.plugins.contains(library.name()); };
    // They cannot be uninstalled, so leaving one out of a lock is how to do without it.
    if (!fingerprint.bundled_with.empty() && std::ranges::any_of(plugins.locks(), omits)) {
      verification.left_out.push_back(library.name());
      return;
    }
    plugins.Admit(library);
  } catch (const Error& error) {
    verification.problems.push_back(OneLine(error.what()));
  }
}

}  // namespace

std::vector<PluginEntry> ListPlugins(Plugins& plugins) {
  plugins.locks();  // A lock that cannot be read is one error, not every plugin's.
  std::vector<PluginEntry> entries;
  for (const auto& [name, path] : plugins.Installed())
    entries.push_back(EntryFor(plugins, name, path));
  return entries;
}

PinFile PinPlugins(Context& context, const fs::path& file, const PinRequest& request) {
  if (fs::is_directory(file) || !fs::is_directory(file.parent_path())) {
    throw Refused("cannot write a lock at " + file.string(), "name a file in a folder that exists");
  }
  PinFile pins = PinsAt(file).value_or(PinFile{.path = file});
  Plugins plugins(context.paths.plugins, [&] { return OrganizationPins(file); }, context.reporter);
  plugins.locks();
  for (const std::string& name : request.names)
    PinOne(plugins, name, request, pins, context.reporter);
  if (request.names.empty()) {
    for (const auto& [name, path] : plugins.Installed()) {
      try {
        PinOne(plugins, name, request, pins, context.reporter);
      } catch (const Error& error) {
        context.reporter.Warning(fmt::format("not pinned: {}", error.what()));
      }
    }
  }
  WritePins(pins);
  return pins;
}

Verification VerifyPlugins(Plugins& plugins) {
  Verification verification;
  const auto installed = plugins.Installed();
  for (const PinFile& lock : plugins.locks()) {
    verification.locks.push_back(lock.path);
    // An organization lists what may be used; a repository, what it uses.
    if (lock.is_organizations) continue;
    for (const auto& [name, pin] : lock.plugins) {
      if (installed.contains(name)) continue;
      verification.problems.push_back(
          fmt::format("plugin {} is pinned in {}, and is not installed", name, lock.path.string()));
    }
  }
  if (verification.locks.empty()) return verification;
  for (const auto& [name, path] : installed) VerifyOne(plugins, path, verification);
  return verification;
}

}  // namespace bottega
