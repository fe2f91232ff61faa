#include "core/campaign/files.hpp"

#include <fmt/core.h>

#include "core/campaign/status.hpp"
#include "core/node/node.hpp"
#include "core/node/project.hpp"
#include "core/system/hash.hpp"

namespace bottega::campaign {

std::optional<NodeLock> NodeFiles::TryLock(const std::string& id) const {
  return NodeLock::Acquire(PrivateFile(id, ".lock"), run_.context().reporter);
}

NodeLock NodeFiles::Lock(const std::string& id) const {
  return LockNode(PrivateFile(id, ".lock"), id, CommandFor("status", id), run_.context().reporter);
}

bool NodeFiles::IsLocked(const std::string& id) const {
  return NodeLock::IsHeld(PrivatePathOf(run_.repository(), id, ".lock"));
}

fs::path NodeFiles::PrivateFile(const std::string& id, const std::string& extension) const {
  fs::path file = PrivatePathOf(run_.repository(), id, extension);
  fs::create_directories(file.parent_path());
  return file;
}

fs::path NodeFiles::directory() const {
  return ClaimProjectDirectory(run_.context().paths.data / "campaigns", run_.repository());
}

std::string NameOfNode(const std::string& id) {
  constexpr std::size_t kLongest = 60;
  const std::string slug = Slug(id, kLongest);
  return slug == Lowercase(id) ? id : slug + "_" + Sha256(id).substr(0, 8);
}

fs::path PrivateFolderOf(const git::Repository& repository) {
  return repository.private_dir() / "campaign";
}

fs::path PrivatePathOf(const git::Repository& repository, const std::string& id,
                       const std::string& extension) {
  return PrivateFolderOf(repository) / (NameOfNode(id) + extension);
}

std::string RefsOf(const std::string& id) { return kRefsOfNodes + NameOfNode(id) + "/"; }

}  // namespace bottega::campaign
