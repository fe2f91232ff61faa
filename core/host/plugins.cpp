#include "core/host/plugins.hpp"

#include <fmt/core.h>

namespace bottega {
namespace {

Error NotPinned(const SealedLibrary& library, const PinFile& lock, PinVerdict verdict) {
  const std::string problem =
      verdict == PinVerdict::kUnlisted
          ? fmt::format("plugin {} is not listed in {}", library.name(), lock.path.string())
          : fmt::format("plugin {} ({}, sha256:{}) is not a build that {} allows", library.name(),
                        library.path().string(), library.sha256(), lock.path.string());
  if (lock.is_organizations) {
    return Refused(problem, "use what your organization allows, or ask it to add this build");
  }
  return Refused(problem, "if you trust that file: " +
                              ShellLine({"bottega", "plugin", "lock", "--add", library.name()}));
}

}  // namespace

Plugins::Plugins(std::vector<fs::path> directories, LockSource lock_source, Reporter& reporter)
    : directories_(std::move(directories)),
      lock_source_(std::move(lock_source)),
      reporter_(reporter) {}

const Plugin& Plugins::Get(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<Plugin>& plugin = loaded_[name];
  if (plugin) return *plugin;
  SealedLibrary library(Find(name));
  Admit(library);
  plugin = std::make_unique<Plugin>(std::move(library), reporter_);
  return *plugin;
}

bool Plugins::IsAllowed(const std::string& name) {
  if (!Installed().contains(name)) return false;
  if (locks().empty()) return true;
  try {
    Admit(SealedLibrary(Find(name)));
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::map<std::string, fs::path> Plugins::Installed() const {
  std::map<std::string, fs::path> installed;
  for (const fs::path& directory : directories_) {
    for (const fs::path& file : ListDirectory(directory)) {
      if (file.extension() == ".so") installed.emplace(file.stem(), file);
    }
  }
  return installed;
}

// Names are compared, never joined to a path, so a repository cannot name a file of its own.
fs::path Plugins::Find(const std::string& name) const {
  Strings names;
  for (const auto& [known, file] : Installed()) {
    if (known == name) return file;
    names.push_back(known);
  }
  throw Refused(fmt::format("there is no plugin named \"{}\"", name),
                names.empty() ? "reinstall bottega: its own plugins are missing"
                              : fmt::format("did you mean \"{}\"?", Nearest(name, names)));
}

Fingerprint Plugins::FingerprintOf(const SealedLibrary& library) const {
  const bool is_own = library.path().parent_path() == directories_.back();
  return {library.name(), library.sha256(), is_own ? Version() : ""};
}

const std::vector<PinFile>& Plugins::locks() {
  const std::scoped_lock lock(mutex_);
  return locks_ ? *locks_ : locks_.emplace(lock_source_());
}

void Plugins::Admit(const SealedLibrary& library) {
  for (const PinFile& lock : locks()) {
    const PinVerdict verdict = lock.Judge(FingerprintOf(library));
    if (verdict != PinVerdict::kAllowed) throw NotPinned(library, lock, verdict);
  }
}

}  // namespace bottega
