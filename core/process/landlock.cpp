#include "core/process/landlock.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

#include "core/system/error.hpp"

namespace bottega {
namespace {

constexpr long kVersionWithRefer = 2;
constexpr long kVersionWithTruncate = 3;

/// LANDLOCK_ACCESS_FS_TRUNCATE, which the headers of Linux 6.1 lack.
constexpr std::uint64_t kTruncate = std::uint64_t{1} << 14;
constexpr std::uint64_t kFileRights = LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate;
constexpr std::uint64_t kFolderRights =
    LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_CHAR |
    LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SOCK |
    LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SYM |
    LANDLOCK_ACCESS_FS_REFER;

/// Negative without Landlock.
long LandlockVersion() {
  return ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

void AllowAllButProtected(const PathRules& rules, const fs::path& path,
                          std::vector<fs::path>& allowed) {
  if (!HoldsProtectedPath(rules, path)) {
    allowed.push_back(path);
    return;
  }
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, unreadable)) {
    // A link's target is judged by its own path, and an entry with a rule by that rule.
    const bool has_rule = std::ranges::count(rules, entry.path().native(), &PathRule::path) > 0;
    if (!has_rule && !entry.is_symlink(unreadable)) AllowAllButProtected(rules, entry, allowed);
  }
}

/// A path that is gone, or on a file system that takes no rule, stays read-only.
void Allow(const Descriptor& ruleset, const fs::path& path, std::uint64_t rights) {
  const int fd = ::open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC);
  if (fd < 0) return;
  const Descriptor opened(fd, path);
  struct stat status{};
  ::fstat(fd, &status);
  const landlock_path_beneath_attr rule{
      .allowed_access = S_ISDIR(status.st_mode) ? rights : rights & kFileRights, .parent_fd = fd};
  ::syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

}  // namespace

bool HasLandlock() { return LandlockVersion() >= kVersionWithRefer; }

std::vector<fs::path> PathsToAllow(const PathRules& rules) {
  std::vector<fs::path> allowed;
  for (const PathRule& rule : rules) {
    if (rule.access == Access::kWrite) AllowAllButProtected(rules, rule.path, allowed);
  }
  return allowed;
}

void EnterLandlock(const PathRules& rules) {
  if (!HasLandlock()) throw Failed("the kernel has no Landlock of Linux 5.19 or later");
  std::uint64_t rights = kFileRights | kFolderRights;
  if (LandlockVersion() < kVersionWithTruncate) rights &= ~kTruncate;
  const landlock_ruleset_attr handled{.handled_access_fs = rights};
  const Descriptor ruleset(
      static_cast<int>(::syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)),
      "Landlock's rules");
  for (const fs::path& path : PathsToAllow(rules)) Allow(ruleset, path, rights);
  if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      ::syscall(SYS_landlock_restrict_self, ruleset.get(), 0) != 0)
    throw SystemError("apply Landlock's rules");
}

}  // namespace bottega
