#include "core/system/disk_space.hpp"

#include <sys/stat.h>

#include <map>

#include <fmt/core.h>

#include "core/system/amounts.hpp"

namespace bottega {

std::int64_t SpaceHeldBy(const fs::path& path) {
  constexpr std::int64_t kBlockBytes = 512;
  std::int64_t bytes = 0;
  std::map<ino_t, nlink_t> links_seen;
  const auto count = [&](const fs::path& file) {
    struct stat status{};
    if (::lstat(file.c_str(), &status) != 0) return;
    const bool has_one_name = S_ISDIR(status.st_mode) || status.st_nlink == 1;
    if (has_one_name || ++links_seen[status.st_ino] == status.st_nlink)
      bytes += status.st_blocks * kBlockBytes;
  };
  count(path);
  std::error_code error;
  if (!fs::is_directory(fs::symlink_status(path, error))) return bytes;
  for (fs::recursive_directory_iterator
           entry(path, fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end; entry.increment(error))
    count(entry->path());
  return bytes;
}

std::string SpaceText(std::int64_t bytes) {
  const auto amount = static_cast<double>(bytes);
  if (bytes < 1000) return Counted(bytes, "byte");
  if (bytes < 999'500) return fmt::format("{:.0f} kB", amount / 1e3);
  return bytes < 999'500'000 ? fmt::format("{:.0f} MB", amount / 1e6)
                             : fmt::format("{:.1f} GB", amount / 1e9);
}

}  // namespace bottega
