#include "core/process/ssh_settings.hpp"

#include <glob.h>
#include <sys/stat.h>

#include <fstream>
#include <iomanip>
#include <set>
#include <span>
#include <sstream>

#include "core/system/environment.hpp"
#include "core/system/text.hpp"

namespace bottega {
namespace {

std::vector<fs::path> FilesMatching(const std::string& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, ::globfree);
  if (::glob(pattern.c_str(), GLOB_TILDE, nullptr, &found) != 0) return {};
  const std::span names(found.gl_pathv, found.gl_pathc);
  return {names.begin(), names.end()};
}

void AddIncluded(const fs::path& file, const fs::path& folder, std::set<fs::path>& files) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string word;
    if (!(words >> word) || Lowercase(word) != "include") continue;
    while (words >> std::quoted(word)) {
      for (const fs::path& included :
           FilesMatching(word.starts_with('~') ? word : (folder / word).string())) {
        if (files.insert(included).second) AddIncluded(included, folder, files);
      }
    }
  }
}

}  // namespace

std::vector<fs::path> SshSettingsOfRoot() {
  const fs::path own = GetVariable("HOME").value_or("") + "/.ssh/config";
  std::set<fs::path> files{own};
  AddIncluded(own, own.parent_path(), files);
  AddIncluded("/etc/ssh/ssh_config", "/etc/ssh", files);
  std::erase_if(files, [](const fs::path& file) {
    struct stat status{};
    return ::stat(file.c_str(), &status) != 0 || status.st_uid != 0 || !S_ISREG(status.st_mode) ||
           (status.st_mode & S_IROTH) == 0;
  });
  return {files.begin(), files.end()};
}

}  // namespace bottega
