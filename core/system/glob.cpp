#include "core/system/glob.hpp"

#include <fnmatch.h>

#include <span>

namespace bottega {
namespace {

bool FitsNames(std::span<const std::string> pattern, std::span<const std::string> path) {
  if (pattern.empty()) return true;
  if (path.empty()) return false;
  if (pattern.front() == "**")
    return FitsNames(pattern.subspan(1), path) || FitsNames(pattern, path.subspan(1));
  return ::fnmatch(pattern.front().c_str(), path.front().c_str(), 0) == 0 &&
         FitsNames(pattern.subspan(1), path.subspan(1));
}

}  // namespace

bool FitsGlob(std::string_view pattern, std::string_view path) {
  Strings names = Split(pattern, '/');
  if (names.size() == 1) names.insert(names.begin(), "**");
  std::erase_if(names, [](const std::string& name) { return name.empty() || name == "."; });
  return !names.empty() && FitsNames(names, Split(path, '/'));
}

bool FitsAnyGlob(const Strings& patterns, std::string_view path) {
  return std::ranges::any_of(patterns,
                             [&](const std::string& pattern) { return FitsGlob(pattern, path); });
}

}  // namespace bottega
