#include "core/dispatch/ignored_files.hpp"

#include <unistd.h>

#include <set>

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
};
BOOST_DESCRIBE_STRUCT(ProductTable, (), (names, markers))

const ProductTable& KnownProducts() {
  static const auto table = ReadSettings<ProductTable>(ProfilesDirectory() / "build-products.json");
  return table;
}

/// Changes when the file does. A small file goes by its content, since `make` touches its stamps.
std::string StampOf(const fs::path& file) {
  std::error_code error;
  if (fs::is_symlink(file, error)) return "link to " + fs::read_symlink(file).string();
  const std::uintmax_t size = fs::file_size(file, error);
  if (!error && size <= kMebibyte && ::access(file.c_str(), R_OK) == 0)
    return Sha256(ReadBytes(file));
  return fmt::format("{} {}", size, fs::last_write_time(file, error).time_since_epoch().count());
}

bool IsKnownProduct(const Workspace& workspace, const std::string& path) {
  const auto& made = workspace.made();
  for (std::size_t end = path.find('/'); end != std::string::npos; end = path.find('/', end + 1)) {
    if (made.contains(path.substr(0, end + 1))) return true;
  }
  if (FitsAnyGlob(KnownProducts().names, path)) return true;
  const auto file = made.find(path);
  return file != made.end() &&
         (file->second.empty() || file->second == StampOf(workspace.path() / path));
}

class IgnoredFileSorter {
 public:
  IgnoredFileSorter(const Workspace& workspace, std::size_t most)
      : workspace_(workspace),
        most_(most),
        included_(workspace.included().begin(), workspace.included().end()) {}

  IgnoredFiles Sort() {
    // A virtual environment ignores itself by a .gitignore inside, so git lists its parts.
    for (const fs::path path : workspace_.ignored()) {
      if (path.filename() == ".gitignore" && path.has_parent_path() && IsMarked(path.parent_path()))
        marked_.push_back(path.parent_path().string() + "/");
    }
    for (const std::string& path : workspace_.ignored()) Take(path);
    return std::move(sorted_);
  }

 private:
  bool Holds(const fs::path& folder, const std::string& name) const {
    std::error_code unreadable;
    return fs::exists(workspace_.path() / folder / name, unreadable);
  }

  bool IsMarked(const fs::path& folder) const {
    return std::ranges::any_of(KnownProducts().markers,
                               [&](const std::string& marker) { return Holds(folder, marker); });
  }

  bool IsProduct(const std::string& path) const {
    const auto is_above = [&](const std::string& folder) { return path.starts_with(folder); };
    return std::ranges::any_of(marked_, is_above) || IsKnownProduct(workspace_, path) ||
           (path.ends_with('/') && IsMarked(path));
  }

  void Take(const std::string& path) {
    if (sorted_.work.size() >= most_) return;
    if (IsProduct(path)) {
      sorted_.products.push_back(path);
    } else if (!path.ends_with('/')) {
      if (!included_.contains(path)) sorted_.work.push_back(path);
    } else if (Holds(path, ".git/HEAD")) {
      sorted_.repositories.push_back(path);
    } else {
      TakeContentsOf(path);
    }
  }

  void TakeContentsOf(const std::string& folder) {
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(workspace_.path() / folder, unreadable)) {
      const fs::file_status status = entry.symlink_status(unreadable);
      const std::string path = folder + entry.path().filename().string();
      if (fs::is_directory(status)) Take(path + "/");
      if (fs::is_regular_file(status) || fs::is_symlink(status)) Take(path);
    }
  }

  const Workspace& workspace_;
  std::size_t most_;
  std::set<std::string> included_;
  Strings marked_;
  IgnoredFiles sorted_;
};

}  // namespace

IgnoredFiles SortIgnoredFiles(Workspace& workspace, std::size_t most) {
  workspace.Current();
  IgnoredFiles sorted = IgnoredFileSorter(workspace, most).Sort();
  std::ranges::sort(sorted.work);
  return sorted;
}

Strings ProductsAmongLeftovers(const Workspace& workspace) {
  Strings files = workspace.leftovers();
  std::erase_if(files, [&](const std::string& file) { return !IsKnownProduct(workspace, file); });
  return files;
}

Strings UntrackedPlaces(const git::Git& worktree) {
  return Split(worktree.Run({"ls-files", "-z", "--others", "--directory"}), '\0');
}

void MarkMadeBySetup(Workspace& workspace, const Strings& places) {
  std::map<std::string, std::string> stamps;
  for (const std::string& place : places) {
    if (IsEvidenceOfProduct(workspace.path(), place, workspace.included()))
      stamps[place] = place.ends_with('/') ? "" : StampOf(workspace.path() / place);
  }
  workspace.MarkMade(stamps);
}

bool IsEvidenceOfProduct(const fs::path& worktree, const std::string& place,
                         const Strings& included) {
  if (!place.ends_with('/')) return !Has(included, place);
  const auto is_in_it = [&](const std::string& file) { return file.starts_with(place); };
  std::error_code unreadable;
  return !fs::is_empty(worktree / place, unreadable) && std::ranges::none_of(included, is_in_it);
}

}  // namespace bottega
