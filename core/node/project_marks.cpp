#include "core/node/project_marks.hpp"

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

struct ProjectClaim {
  std::string project;
  fs::path git_dir;  ///< Where the repository was when it marked that folder.
  bool operator==(const ProjectClaim&) const = default;
};
BOOST_DESCRIBE_STRUCT(ProjectClaim, (), (project, git_dir))

struct Bookmark : ProjectClaim {
  static constexpr int kVersion = 1;
  /// Newest first. One may still be in force: in another data directory, or because a crash came
  /// before the mark was written.
  std::vector<ProjectClaim> earlier;
};
BOOST_DESCRIBE_STRUCT(Bookmark, (ProjectClaim), (earlier))

/// Tasks, stories and campaigns each have their own, since each learns of a move by itself.
fs::path BookmarkFile(const fs::path& root, const fs::path& private_dir) {
  return private_dir / (root.filename().string() + ".json");
}

/// Newest first.
std::vector<ProjectClaim> ClaimsIn(const fs::path& root, const fs::path& private_dir) {
  const auto bookmark = ReadStored<Bookmark>(BookmarkFile(root, private_dir));
  if (!bookmark) return {};
  std::vector<ProjectClaim> claims = bookmark->earlier;
  claims.insert(claims.begin(), {bookmark->project, bookmark->git_dir});
  return claims;
}

/// The git directory that the folder's mark names.
std::optional<fs::path> MarkedPlace(const fs::path& folder) {
  const auto mark = ReadStored<ProjectMark>(folder / kMarkFile);
  return mark ? std::optional(mark->git_dir) : std::nullopt;
}

/// Whether the claim came with a copy of a repository that is still in its place.
bool IsCopied(const ProjectClaim& claim, const fs::path& root, const git::Repository& repository) {
  if (claim.git_dir == repository.common_dir()) return false;
  if (MarkedPlace(root / claim.project) != claim.git_dir) return false;
  return Has(ClaimsIn(root, claim.git_dir / repository.private_dir().filename()), claim);
}

}  // namespace

std::optional<fs::path> OwnProjectFolder(const fs::path& root, const git::Repository& repository) {
  for (const ProjectClaim& claim : ClaimsIn(root, repository.private_dir())) {
    fs::path folder = root / claim.project;
    const std::optional<fs::path> place = MarkedPlace(folder);
    const bool is_here = place == repository.common_dir();
    if (!is_here && (place != claim.git_dir || IsCopied(claim, root, repository))) continue;
    if (claim.git_dir != repository.common_dir()) MarkProjectFolder(folder, repository);
    return folder;
  }
  return std::nullopt;
}

fs::path UnmarkedProjectFolder(const fs::path& root, const git::Repository& repository) {
  fs::path plain = root / repository.name();
  fs::path hashed = plain.string() + "-" + Sha256(repository.common_dir().string()).substr(0, 8);
  while (MarkedPlace(hashed)) hashed += "+";
  if (fs::exists(hashed) || MarkedPlace(plain)) return hashed;
  if (!fs::exists(plain / kMarkFile)) return plain;
  throw Refused((plain / kMarkFile).string() + " is damaged",
                "delete it if the tasks beside it belong to this repository");
}

std::vector<fs::path> EarlierProjectFolders(const fs::path& root,
                                            const git::Repository& repository) {
  // Listed first: a folder that this repository marks meanwhile is bookmarked by then.
  std::vector<fs::path> folders = ListDirectory(root);
  std::erase_if(folders, [&](const fs::path& folder) {
    return MarkedPlace(folder) != repository.common_dir();
  });
  if (const auto own = OwnProjectFolder(root, repository)) std::erase(folders, *own);
  return folders;
}

void MarkProjectFolder(const fs::path& folder, const git::Repository& repository) {
  const fs::path root = folder.parent_path();
  const ProjectClaim newest{folder.filename(), repository.common_dir()};
  std::vector<ProjectClaim> earlier = ClaimsIn(root, repository.private_dir());
  std::erase_if(earlier, [&](const ProjectClaim& claim) {
    return claim == newest || IsCopied(claim, root, repository);
  });
  // The bookmark comes first, since a mark without one would keep its own repository out.
  fs::create_directories(repository.private_dir());
  WriteStored(BookmarkFile(root, repository.private_dir()), Bookmark{newest, earlier},
              Durability::kSynced);
  WriteStored(folder / kMarkFile, ProjectMark{repository.common_dir()}, Durability::kSynced);
}

std::vector<fs::path> MarkedRepositories(const fs::path& root) {
  std::vector<fs::path> git_dirs;
  for (const fs::path& folder : ListDirectory(root)) {
    if (const auto place = MarkedPlace(folder)) git_dirs.push_back(*place);
  }
  return git_dirs;
}

FileLock LockProjectFolders(const fs::path& root) { return FileLock(root / ".lock"); }

}  // namespace bottega
