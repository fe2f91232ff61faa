#include "core/dispatch/products.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <fmt/core.h>

#include "core/config/paths.hpp"
#include "core/system/glob.hpp"
#include "core/system/hash.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

struct ProductTable {
  Strings names;
  Strings markers;  ///< A folder that holds one of these is a tool's, whatever its name.
  Strings build_folders;
  Strings dependency_folders;
};
BOOST_DESCRIBE_STRUCT(ProductTable, (), (names, markers, build_folders, dependency_folders))

const ProductTable& KnownProducts() {
  static const auto table = ReadSettings<ProductTable>(ProfilesDirectory() / "build-products.json");
  return table;
}

/// Sorts before every time, so whatever such a folder gets is newer than its stamp.
constexpr const char* kStampOfEmptyFolder = "";

std::string LastNameOf(const std::string& place) {
  return fs::path(WithoutLastSlash(place)).filename();
}

/// As text that sorts by time. Unlike the time of modification, `mv` and `cp -p` do not keep it.
std::string TimeOfChange(const fs::path& path) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0) return {};
  return fmt::format("{:020}.{:09}", status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

/// A small file goes by its content, since `make` touches its stamps.
std::string StampOfFile(const fs::path& file) {
  std::error_code error;
  if (fs::is_symlink(file, error)) return "link to " + fs::read_symlink(file).string();
  const std::uintmax_t size = fs::file_size(file, error);
  if (!error && size <= kMebibyte && ::access(file.c_str(), R_OK) == 0)
    return Sha256(ReadBytes(file));
  return fmt::format("{} {}", size, fs::last_write_time(file, error).time_since_epoch().count());
}

/// The present, by the clock of the folder's own file system.
std::string StampOfFolder(const fs::path& folder) {
  std::error_code error;
  if (fs::is_empty(folder, error) || error) return kStampOfEmptyFolder;
  fs::last_write_time(folder, fs::last_write_time(folder, error), error);
  return TimeOfChange(folder);
}

bool HoldsNewerFile(const fs::path& worktree, const std::string& folder, const std::string& stamp) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(worktree / folder, error), end;
       !error && entry != end; entry.increment(error)) {
    if (fs::is_directory(entry->symlink_status()) || TimeOfChange(*entry) <= stamp) continue;
    if (!HasNameOfProduct(entry->path().lexically_relative(worktree))) return true;
  }
  return static_cast<bool>(error);
}

}  // namespace

std::string WithoutLastSlash(std::string place) {
  if (place.ends_with('/')) place.pop_back();
  return place;
}

bool IsInPlace(const std::string& path, const std::string& place) {
  return place.ends_with('/') ? path.starts_with(place) : path == place;
}

bool HoldsAny(const std::string& place, const Strings& paths) {
  return std::ranges::any_of(paths, [&](const auto& path) { return IsInPlace(path, place); });
}

Strings UntrackedPlaces(const git::Git& worktree) {
  return Split(worktree.Run({"ls-files", "-z", "--others", "--directory"}), '\0');
}

bool HasNameOfProduct(const std::string& path) { return FitsAnyGlob(KnownProducts().names, path); }

bool HasMarkerOfTool(const fs::path& folder) {
  return std::ranges::any_of(KnownProducts().markers, [&](const std::string& marker) {
    std::error_code unreadable;
    return fs::exists(folder / marker, unreadable);
  });
}

bool HasNameOfBuildFolder(const std::string& folder) {
  return FitsAnyGlob(KnownProducts().build_folders, LastNameOf(folder));
}

bool HasNameOfDependencies(const std::string& folder) {
  return FitsAnyGlob(KnownProducts().dependency_folders, LastNameOf(folder));
}

std::string StampOf(const fs::path& worktree, const std::string& place) {
  return place.ends_with('/') ? StampOfFolder(worktree / place) : StampOfFile(worktree / place);
}

bool IsAsSetupLeftIt(const Workspace& workspace, const std::string& path) {
  const Stamps& made = workspace.made_by_setup();
  const fs::path file = workspace.path() / path;
  for (std::size_t end = path.find('/'); end != std::string::npos; end = path.find('/', end + 1)) {
    const auto folder = made.find(path.substr(0, end + 1));
    if (folder != made.end()) return TimeOfChange(file) <= folder->second;
  }
  const auto own = made.find(path);
  return own != made.end() && own->second == StampOfFile(file);
}

bool IsFolderOfTool(const Workspace& workspace, const std::string& folder) {
  if (HasNameOfProduct(folder) || HasMarkerOfTool(workspace.path() / folder)) return true;
  const auto made = workspace.made_by_setup().find(folder);
  if (made == workspace.made_by_setup().end()) return Has(workspace.built_by_suite(), folder);
  return made->second != kStampOfEmptyFolder &&
         (HasNameOfBuildFolder(folder) || HasNameOfDependencies(folder));
}

bool HoldsWork(const Workspace& workspace, const std::string& place) {
  if (!place.ends_with('/')) return !IsAsSetupLeftIt(workspace, place);
  // A virtual environment ignores itself by a .gitignore inside, so git lists its parts.
  const bool is_ignored =
      Has(workspace.ignored(), place) || Has(workspace.ignored(), place + ".gitignore");
  if (is_ignored && IsFolderOfTool(workspace, place)) return false;
  return HoldsNewerFile(workspace.path(), place, workspace.made_by_setup().at(place));
}

}  // namespace bottega
