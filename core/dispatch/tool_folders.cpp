#include "core/dispatch/tool_folders.hpp"

#include <fstream>

#include "core/system/glob.hpp"

namespace bottega {
namespace {

class PathExpander {
 public:
  PathExpander(const ToolFolderTable& table, const Environment& environment)
      : table_(table), environment_(environment) {}

  void AddTo(Strings& paths, const Strings& entries) const {
    for (const std::string& entry : entries) {
      const std::string path = Expanded(entry);
      if (path.starts_with('/') && !Has(paths, path)) paths.push_back(path);
    }
  }

 private:
  /// Empty for a variable that names no absolute path.
  std::string Expanded(const std::string& entry) const {
    if (entry.starts_with('/')) return entry;
    const std::size_t end = std::min(entry.find('/'), entry.size());
    const std::string name = entry.starts_with('~') ? "HOME" : entry.substr(1, end - 1);
    const std::string start = PathIn(name);
    return start.empty() ? "" : start + entry.substr(end);
  }

  std::string PathIn(const std::string& name) const {
    const auto set = environment_.find(name);
    if (set != environment_.end() && set->second.starts_with('/')) {
      // Of a list such as GOPATH, tools write in the first entry.
      return name.ends_with("PATH") ? set->second.substr(0, set->second.find(':')) : set->second;
    }
    const auto usual = table_.defaults.find(name);
    return usual == table_.defaults.end() ? "" : Expanded(usual->second);
  }

  const ToolFolderTable& table_;
  const Environment& environment_;
};

Environment VariablesIn(const fs::path& file) {
  Environment variables;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t sign = line.find('=');
    if (sign != std::string::npos && line.find_first_of("#;") > sign)
      variables[std::string(Trim(line.substr(0, sign)))] = Trim(line.substr(sign + 1));
  }
  return variables;
}

}  // namespace

bool IsNamedLikeFile(const fs::path& path) {
  const std::string name = path.filename();
  return path.has_extension() || (name.starts_with('.') && name.ends_with("rc"));
}

ToolFolders ToolFoldersIn(const ToolFolderTable& table, Environment environment) {
  const PathExpander expander(table, environment);
  Strings files;
  expander.AddTo(files, table.files_of_variables);
  for (const std::string& file : files) environment.merge(VariablesIn(file));
  ToolFolders folders;
  expander.AddTo(folders.temporary, table.temporary);
  expander.AddTo(folders.caches_to_make, table.caches);
  for (const auto& [name, value] : environment) {
    if (!value.starts_with('/') || !FitsAnyGlob(table.cache_variables, name)) continue;
    expander.AddTo(IsNamedLikeFile(value) ? folders.caches_if_present : folders.caches_to_make,
                   {value + (IsNamedLikeFile(value) ? "" : "/")});
  }
  folders.refillable = folders.caches_to_make;
  for (const auto& [program, caches] : table.caches_of_programs) {
    // A program that PATH lacks may still come with the project, as a browser for tests does.
    const bool is_installed = FindProgram(program, environment).has_value();
    expander.AddTo(is_installed ? folders.caches_to_make : folders.caches_if_present, caches);
  }
  expander.AddTo(folders.caches_if_present, table.caches_if_present);
  expander.AddTo(folders.settings_in_caches, table.settings_in_caches);
  return folders;
}

void MakeIfMissing(const Strings& paths) {
  for (const fs::path path : paths) {
    std::error_code impossible;  // As in a home that is read-only.
    if (fs::exists(path, impossible)) continue;
    fs::create_directories(path.parent_path(), impossible);
    if (path.has_filename()) std::ofstream(path, std::ios::app).close();
  }
}

}  // namespace bottega
