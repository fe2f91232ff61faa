#include "core/process/mounts.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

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

/// Of the mounts at and below `path`, which is relative to the descriptor `folder`.
void MakeReadOnly(int folder, const char* path) {
  mount_attr attributes{.attr_set = MOUNT_ATTR_RDONLY};
  if (::mount_setattr(folder, path, AT_RECURSIVE | AT_EMPTY_PATH, &attributes, sizeof attributes) !=
      0)
    throw SystemError("make a mount read-only");
}

/// A copy of the mounts at and below a rule's path, which is not attached anywhere yet.
struct DetachedMount {
  std::string path;
  Descriptor tree;
};

std::vector<DetachedMount> CopyMounts(const PathRules& rules) {
  std::vector<DetachedMount> copies;
  for (const PathRule& rule : rules) {
    const int tree = ::open_tree(AT_FDCWD, rule.path.c_str(),
                                 OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE);
    if (tree < 0 && errno == ENOENT) continue;
    copies.push_back({rule.path, Descriptor(tree, "a mount of " + rule.path)});
    if (rule.access != Access::kWrite) MakeReadOnly(tree, "");
  }
  return copies;
}

}  // namespace

void EnterMounts(const PathRules& rules) {
  EnterNamespace();
  // The copies come first, so that each is as writable as it was, and no more.
  const std::vector<DetachedMount> copies = CopyMounts(rules);
  // A mount on top of the root would not be seen.
  if (!AllowsWriting(rules, "/")) MakeReadOnly(AT_FDCWD, "/");
  for (const auto& [path, tree] : copies) {
    if (path == "/") continue;
    const int moved = ::move_mount(tree.get(), "", AT_FDCWD, path.c_str(), MOVE_MOUNT_F_EMPTY_PATH);
    if (moved != 0 && errno != ENOENT) throw SystemError("mount " + path);
  }
}

}  // namespace bottega
