#include "core/node/project.hpp"

#include "core/node/inheritance.hpp"
#include "core/node/project_marks.hpp"

namespace bottega {

fs::path FindProjectDirectory(const fs::path& root, const git::Repository& repository) {
  InheritIfAsked(root, repository);
  if (const auto own = OwnProjectFolder(root, repository)) return *own;
  return UnmarkedProjectFolder(root, repository);
}

fs::path ClaimProjectDirectory(const fs::path& root, const git::Repository& repository) {
  // Receipts hold prompts, code and logs, which are nobody else's business.
  if (fs::create_directories(root)) fs::permissions(root, fs::perms::owner_all);
  InheritIfAsked(root, repository);
  const FileLock lock = LockProjectFolders(root);
  if (const auto own = OwnProjectFolder(root, repository)) return *own;
  fs::path directory = UnmarkedProjectFolder(root, repository);
  fs::create_directories(directory);
  MarkProjectFolder(directory, repository);
  return directory;
}

}  // namespace bottega
