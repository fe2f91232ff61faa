#include "core/runner/project.hpp"

#include "core/system/hash.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

constexpr const char* kMarkFile = "project.json";

struct ProjectMark {
  static constexpr int kVersion = 1;
  fs::path git_dir;
};
BOOST_DESCRIBE_STRUCT(ProjectMark, (), (git_dir))

}  // namespace

fs::path FindProjectDirectory(const fs::path& root, const git::Repository& repository) {
  fs::path plain = root / repository.name();
  fs::path hashed = plain.string() + "-" + Sha256(repository.common_dir().string()).substr(0, 8);
  if (fs::exists(hashed)) return hashed;
  if (!fs::exists(plain / kMarkFile)) return plain;
  const auto mark = ReadStored<ProjectMark>(plain / kMarkFile);
  if (!mark) {
    throw Refused((plain / kMarkFile).string() + " is damaged",
                  "delete it if the tasks beside it belong to this repository");
  }
  return mark->git_dir == repository.common_dir() ? plain : hashed;
}

fs::path ClaimProjectDirectory(const fs::path& root, const git::Repository& repository) {
  // Receipts hold prompts, code and logs, which are nobody else's business.
  if (fs::create_directories(root)) fs::permissions(root, fs::perms::owner_all);
  const FileLock lock(root / ".lock");
  fs::path directory = FindProjectDirectory(root, repository);
  fs::create_directories(directory);
  if (!fs::exists(directory / kMarkFile)) {
    WriteStored(directory / kMarkFile, ProjectMark{repository.common_dir()}, Durability::kSynced);
  }
  return directory;
}

}  // namespace bottega
