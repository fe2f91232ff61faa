#include "core/host/plugin.hpp"

#include <fcntl.h>

#include <boost/dll/shared_library.hpp>
#include <bottega/call.hpp>
#include <fmt/core.h>

#include "core/host/elf.hpp"
#include "core/host/services.hpp"
#include "core/system/hash.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/log.hpp"

namespace bottega {
namespace {

Error Unusable(const fs::path& path, const std::string& reason) {
  return Refused(
      fmt::format("plugin {} ({}) cannot be used: {}", path.stem().string(), path.string(), reason),
      "replace the file with a good build, or remove it");
}

bool IsComplete(const bottega_plugin& table) {
  return table.name != nullptr && table.version != nullptr && table.interfaces != nullptr &&
         table.open != nullptr && table.close != nullptr && table.find_interface != nullptr;
}

const bottega_plugin* CallEntry(const std::string& sealed_path, const fs::path& path) {
  namespace mode = boost::dll::load_mode;
  // Never unloaded: a plugin may have left exit handlers or thread-local data behind.
  const auto flags = mode::rtld_now | mode::rtld_local | static_cast<mode::type>(RTLD_NODELETE);
  try {
    const boost::dll::shared_library library(sealed_path, flags);
    if (!library.has(kEntrySymbol)) throw Unusable(path, std::string("it lacks ") + kEntrySymbol);
    return library.get<const bottega_plugin*()>(kEntrySymbol)();
  } catch (const std::system_error& error) {
    throw Unusable(path, ReplaceAll(error.what(), sealed_path + ": ", ""));
  }
}

ErrorKind KindOf(bottega_status status) {
  const bool is_users =
      status == BOTTEGA_INVALID || status == BOTTEGA_UNSUPPORTED || status == BOTTEGA_UNAUTHORIZED;
  return is_users ? ErrorKind::kRefused : ErrorKind::kFailed;
}

}  // namespace

// A plugin may quote a program, and git prints a token that stands in a URL as its user.
PluginError::PluginError(const std::string& plugin, const sdk::Error& error)
    : Error(KindOf(error.status()), fmt::format("{}: {}", plugin, WithoutCredentials(error.what())),
            error.problem().hint.empty() ? "bottega doctor" : error.problem().hint),
      status_(error.status()) {}

SealedLibrary::SealedLibrary(fs::path path) : path_(std::move(path)) {
  if (!fs::is_regular_file(path_)) throw Unusable(path_, "it is not a file");
  if ((fs::status(path_).permissions() & fs::perms::others_write) != fs::perms::none) {
    throw Refused(fmt::format("plugin {} ({}) is writable by everyone", name(), path_.string()),
                  "chmod o-w " + ShellQuoted(path_.string()));
  }
  copy_ = Descriptor::InMemory();
  Descriptor::Open(path_, O_RDONLY).ReadAll([&](std::string_view bytes) { copy_.Write(bytes); });
  if (::fcntl(copy_.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK) != 0) {
    throw SystemError("seal " + path_.string());
  }
  copy_.Seek(0);
  sha256_ = Sha256(copy_);
}

Strings SealedLibrary::Exports() const { return ExportsOf(copy_); }

const bottega_plugin& SealedLibrary::Load() {
  if (IsCutShort(copy_)) throw Unusable(path_, "the file is cut short");
  // The descriptor stays open for good. The loader knows a library by its path, so a second one
  // with the same number would silently run the first one's code.
  const bottega_plugin* table = CallEntry(fmt::format("/proc/self/fd/{}", copy_.Release()), path_);
  if (table == nullptr) throw Unusable(path_, "its entry gives no table");
  if (table->abi_version != BOTTEGA_ABI_VERSION) {
    throw Unusable(path_, fmt::format("it is built for ABI {}, and this bottega has ABI {}",
                                      table->abi_version, BOTTEGA_ABI_VERSION));
  }
  if (!IsComplete(*table)) throw Unusable(path_, "its table has a null member");
  if (name() != table->name) throw Unusable(path_, fmt::format("it calls itself {}", table->name));
  LogDebug("loaded plugin {} {} from {}", name(), table->version, path_.string());
  return *table;
}

Plugin::Plugin(SealedLibrary library, Reporter& reporter)
    : library_(std::move(library)), table_(library_.Load()), services_(LentServices(reporter)) {
  Call([&](const bottega_reply* error) { return table_.open(&services_, &self_, error); });
}

Plugin::~Plugin() { table_.close(self_); }

Strings Plugin::interfaces() const {
  Strings ids;
  for (const char* const* id = table_.interfaces; *id != nullptr; ++id) ids.emplace_back(*id);
  return ids;
}

bool Plugin::Offers(const char* interface_id) const {
  return table_.find_interface(self_, interface_id) != nullptr;
}

const void* Plugin::Require(const char* interface_id) const {
  if (const void* table = table_.find_interface(self_, interface_id)) return table;
  throw Refused(fmt::format("plugin {} does not offer {}", name(), interface_id),
                "name a plugin of the right kind");
}

std::string Plugin::Call(const std::function<bottega_status(const bottega_reply*)>& call) const {
  constexpr double kLongestCallSeconds = 3600;
  const CallDeadline deadline(kLongestCallSeconds);
  try {
    return sdk::Receive(call);
  } catch (const sdk::Error& error) {
    ThrowIfInterrupted();
    throw PluginError(name(), error);
  } catch (const sdk::JsonError& error) {
    throw BadReply(error);
  }
}

Error Plugin::BadReply(const std::exception& problem) const {
  return Failed(fmt::format("plugin {} gave a bad reply: {}", name(), problem.what()),
                "report it to the plugin's author");
}

}  // namespace bottega
