#include "core/dispatch/ignored_files.hpp"

#include <set>

#include "core/dispatch/products.hpp"

namespace bottega {
namespace {

class IgnoredFileSorter {
 public:
  IgnoredFileSorter(const Workspace& workspace, std::size_t most)
      : workspace_(workspace),
        most_(most),
        users_(workspace.included().begin(), workspace.included().end()) {
    users_.insert(workspace.lent().begin(), workspace.lent().end());
  }

  IgnoredFiles Sort() {
    // A virtual environment ignores itself by a .gitignore inside, so git lists its parts.
    for (const fs::path path : workspace_.ignored()) {
      if (path.filename() == ".gitignore" && path.has_parent_path() &&
          HasMarkerOfTool(workspace_.path() / path.parent_path()))
        marked_.push_back(path.parent_path().string() + "/");
    }
    for (const std::string& path : workspace_.ignored()) Take(path);
    return std::move(sorted_);
  }

 private:
  bool IsProduct(const std::string& path) const {
    const auto is_above = [&](const std::string& folder) { return path.starts_with(folder); };
    if (std::ranges::any_of(marked_, is_above)) return true;
    if (path.ends_with('/')) return IsFolderOfTool(workspace_, path);
    return IsAsSetupLeftIt(workspace_, path) || HasNameOfProduct(path);
  }

  void Take(const std::string& path) {
    if (sorted_.work.size() >= most_ || users_.contains(path) || IsProduct(path)) return;
    std::error_code unreadable;
    if (!path.ends_with('/')) {
      sorted_.work.push_back(path);
    } else if (fs::exists(workspace_.path() / path / ".git/HEAD", unreadable)) {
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
  std::set<std::string> users_;  ///< The places that are the user's own.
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

}  // namespace bottega
