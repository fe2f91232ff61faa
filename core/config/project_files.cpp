#include "core/config/project_files.hpp"

#include <fnmatch.h>

#include <span>

namespace bottega {
namespace {

bool FitsName(const std::string& pattern, const std::string& name) {
  return ::fnmatch(pattern.c_str(), name.c_str(), FNM_PERIOD) == 0;
}

bool EntersFolder(const std::string& pattern, const std::string& name) {
  static const Strings foreign{"node_modules", "vendor", "testdata"};
  return pattern == name || (FitsName(pattern, name) && !Has(foreign, name));
}

struct FileSearch {
  const ProjectFiles& files;
  fs::path start;
  Strings found;

  void LookIn(const fs::path& below, std::span<const std::string> pattern) {
    if (pattern.empty()) return;
    const bool is_any_depth = pattern.front() == "**";
    if (is_any_depth) LookIn(below, pattern.subspan(1));
    for (const std::string& name : files.NamesIn(below.empty() ? start : start / below)) {
      if (!name.ends_with('/')) {
        if (pattern.size() == 1 && FitsName(pattern.front(), name)) found.push_back(below / name);
        continue;
      }
      const std::string folder = name.substr(0, name.size() - 1);
      if (EntersFolder(pattern.front(), folder))
        LookIn(below / folder, pattern.subspan(is_any_depth ? 0 : 1));
    }
  }
};

}  // namespace

const ProjectFiles::Names& ProjectFiles::NamesIn(const fs::path& folder) const {
  const auto known = listed_.find(folder);
  return known != listed_.end() ? known->second : listed_[folder] = List(folder);
}

bool ProjectFiles::HasFile(const fs::path& file) const {
  return NamesIn(file.parent_path()).contains(file.filename());
}

std::string ProjectFiles::TextOf(const fs::path& file) const {
  return HasFile(file) ? Normalized(Read(file)) : "";
}

Strings ProjectFiles::Find(const fs::path& folder, const std::string& glob) const {
  Strings pattern = Split(glob, '/');
  std::erase_if(pattern, [](const std::string& name) { return name.empty() || name == "."; });
  FileSearch search{*this, folder};
  search.LookIn({}, pattern);
  return search.found;
}

ProjectFiles::Names FilesOnDisk::List(const fs::path& folder) const {
  Names names;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(checkout_ / folder, unreadable)) {
    const std::string name = entry.path().filename();
    if (entry.is_regular_file(unreadable)) names.insert(name);
    // A link to a folder could lead in a circle.
    if (entry.is_directory(unreadable) && !entry.is_symlink(unreadable)) names.insert(name + "/");
  }
  return names;
}

std::vector<fs::path> FoldersUpFrom(const fs::path& folder) {
  std::vector<fs::path> folders{folder};
  while (!folders.back().empty()) folders.push_back(folders.back().parent_path());
  return folders;
}

}  // namespace bottega
