#include "core/system/environment.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "core/system/text.hpp"

namespace bottega {

Environment CurrentEnvironment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) continue;
    environment.emplace(assignment.substr(0, equals), assignment.substr(equals + 1));
  }
  return environment;
}

std::optional<std::string> GetVariable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::string ValueIn(const Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : found->second;
}

void SetAll(Environment& environment, const Environment& values) {
  for (const auto& [name, value] : values) environment[name] = value;
}

void UnsetAll(Environment& environment, const Strings& names) {
  for (const std::string& name : names) environment.erase(name);
}

std::optional<std::string> FindProgram(const std::string& name, const Environment& environment) {
  if (Contains(name, "/")) return name;
  const auto path = environment.find("PATH");
  const std::string search = path == environment.end() ? "/usr/bin:/bin" : path->second;
  for (const std::string& directory : Split(search, ':')) {
    const std::filesystem::path candidate = std::filesystem::path(directory) / name;
    if (::access(candidate.c_str(), X_OK) == 0 && is_regular_file(candidate)) {
      return absolute(candidate);
    }
  }
  return std::nullopt;
}

std::vector<char*> PointersTo(const Strings& strings) {
  std::vector<char*> pointers;
  for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Strings AssignmentsOf(const Environment& environment) {
  Strings assignments;
  for (const auto& [name, value] : environment) {
    assignments.push_back(std::string(name).append("=").append(value));
  }
  return assignments;
}

}  // namespace bottega
