#include "core/process/mounts.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <array>
#include <map>

#include <fmt/core.h>

#include "core/process/ssh_settings.hpp"
#include "core/system/error.hpp"
#include "core/system/files.hpp"

namespace bottega {
namespace {

/// In a user namespace, root's files are nobody's. This puts one of the user's in the place of
/// each.
void CoverWithCopies(const std::vector<fs::path>& files) {
  for (const fs::path& file : files) {
    const TemporaryDirectory directory;  // The mount outlasts it.
    const fs::path copy = directory.path() / "copy";
    fs::copy_file(file, copy);
    if (::mount(copy.c_str(), file.c_str(), nullptr, MS_BIND, nullptr) != 0)
      throw SystemError("mount " + file.string());
  }
}

/// Only root may mount, so anyone else first takes a user namespace, with the same ids in it.
void EnterNamespace() {
  const uid_t user = ::geteuid();
  const gid_t group = ::getegid();
  const auto ssh_settings = user == 0 ? std::vector<fs::path>() : SshSettingsOfRoot();
  if (::unshare(CLONE_NEWNS | (user == 0 ? 0 : CLONE_NEWUSER)) != 0) {
    throw SystemError("make a namespace");
  }
  if (user != 0) {
    Descriptor::Open("/proc/self/setgroups", O_WRONLY).Write("deny");
    Descriptor::Open("/proc/self/uid_map", O_WRONLY).Write(fmt::format("{0} {0} 1", user));
    Descriptor::Open("/proc/self/gid_map", O_WRONLY).Write(fmt::format("{0} {0} 1", group));
  }
  // Without this, root's mounts would show outside too.
  if (::mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) != 0) {
    throw SystemError("mount in a namespace");
  }
  CoverWithCopies(ssh_settings);
}

/// A user namespace refuses a remount that leaves out one of these.
unsigned long LockedFlagsOf(const std::string& path) {
  constexpr std::array<std::pair<unsigned long, unsigned long>, 3> kFlags{
      {{ST_NOSUID, MS_NOSUID}, {ST_NODEV, MS_NODEV}, {ST_NOEXEC, MS_NOEXEC}}};
  struct statvfs status{};
  ::statvfs(path.c_str(), &status);
  unsigned long flags = 0;
  for (const auto& [reported, to_set] : kFlags) {
    if ((status.f_flag & reported) != 0) flags |= to_set;
  }
  return flags;
}

void MountOnItself(const std::string& path, unsigned long flags) {
  if (::mount(path.c_str(), path.c_str(), nullptr, MS_BIND | flags, nullptr) == 0) return;
  if (errno != ENOENT) throw SystemError("mount " + path);
}

}  // namespace

std::vector<Mount> Needed(const std::vector<Mount>& mounts) {
  std::map<fs::path, bool> sorted;
  for (const Mount& mount : mounts) sorted[mount.path] = mount.is_writable;
  std::vector<Mount> needed;
  std::vector<Mount> around;
  for (const auto& [path, is_writable] : sorted) {
    while (!around.empty() && !IsWithin(path, around.back().path)) around.pop_back();
    if (is_writable == (around.empty() || around.back().is_writable)) continue;
    needed.push_back(around.emplace_back(Mount{path, is_writable}));
  }
  return needed;
}

void EnterMounts(const std::vector<Mount>& mounts) {
  EnterNamespace();
  // A mount made inside a read-only one would be read-only too, so all are made first.
  for (const Mount& mount : mounts) MountOnItself(mount.path, MS_REC);
  for (const Mount& mount : mounts) {
    if (mount.is_writable) continue;
    MountOnItself(mount.path, MS_REMOUNT | MS_RDONLY | LockedFlagsOf(mount.path));
  }
}

}  // namespace bottega
