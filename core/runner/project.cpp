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

/// The mark's counterpart in the git directory, which a repository takes along when it is moved.
struct Bookmark {
  static constexpr int kVersion = 1;
  std::string project;
  fs::path git_dir;  ///< Where the repository was when this was written.
};
BOOST_DESCRIBE_STRUCT(Bookmark, (), (project, git_dir))

/// Tasks, stories and campaigns each have their own, since each learns of a move by itself.
fs::path BookmarkName(const fs::path& root) { return root.filename().string() + ".json"; }

/// Nothing if there is none, or if it came with a copy of a repository that is still in its place.
std::optional<Bookmark> OwnBookmark(const fs::path& root, const git::Repository& repository) {
  auto bookmark = ReadStored<Bookmark>(repository.private_dir() / BookmarkName(root));
  if (!bookmark) return std::nullopt;
  const auto mark = ReadStored<ProjectMark>(root / bookmark->project / kMarkFile);
  if (!mark) return std::nullopt;
  // A fresh clone in the old place has no bookmark.
  const fs::path original =
      mark->git_dir / repository.private_dir().filename() / BookmarkName(root);
  const bool has_moved = mark->git_dir == bookmark->git_dir && !fs::exists(original);
  return has_moved || mark->git_dir == repository.common_dir() ? bookmark : std::nullopt;
}

bool IsMarkedForAnother(const fs::path& directory, const git::Repository& repository) {
  const auto mark = ReadStored<ProjectMark>(directory / kMarkFile);
  return mark && mark->git_dir != repository.common_dir();
}

void Mark(const fs::path& directory, const git::Repository& repository) {
  WriteStored(directory / kMarkFile, ProjectMark{repository.common_dir()}, Durability::kSynced);
  fs::create_directories(repository.private_dir());
  WriteStored(repository.private_dir() / BookmarkName(directory.parent_path()),
              Bookmark{directory.filename(), repository.common_dir()});
}

}  // namespace

fs::path FindProjectDirectory(const fs::path& root, const git::Repository& repository) {
  if (const auto bookmark = OwnBookmark(root, repository)) {
    if (bookmark->git_dir != repository.common_dir()) Mark(root / bookmark->project, repository);
    return root / bookmark->project;
  }
  fs::path plain = root / repository.name();
  fs::path hashed = plain.string() + "-" + Sha256(repository.common_dir().string()).substr(0, 8);
  // A folder stays with a repository that moved away, so its name alone proves nothing.
  while (IsMarkedForAnother(hashed, repository)) hashed += "+";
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
  if (!OwnBookmark(root, repository)) Mark(directory, repository);
  return directory;
}

}  // namespace bottega
