#include "core/campaign/files.hpp"

#include "core/dispatch/folding.hpp"
#include "core/git/refs.hpp"
#include "core/node/project.hpp"
#include "core/system/hash.hpp"

namespace bottega::campaign {

bool NodeFiles::IsLocked(const std::string& id) const {
  return NodeLock::IsHeld(PrivatePathOf(session_.repository(), id, ".lock"));
}

fs::path NodeFiles::PrivateFile(const std::string& id, const std::string& extension) const {
  fs::path file = PrivatePathOf(session_.repository(), id, extension);
  fs::create_directories(file.parent_path());
  return file;
}

fs::path NodeFiles::directory() const {
  return ClaimProjectDirectory(session_.context().paths.data / "campaigns", session_.repository());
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

Strings Prune(const git::Repository& repository) {
  Strings refs = git::RefsUnder(repository.git(), kRefsOfNodes);
  std::erase_if(refs, [](const fs::path& ref) {
    return ref != kRefsOfNodes / ref.parent_path().filename() / kFoldedRef;
  });
  git::ReplaceRefs(repository, refs);
  Strings nodes;
  for (const fs::path ref : refs) nodes.push_back("#" + ref.parent_path().filename().string());
  return nodes;
}

}  // namespace bottega::campaign
