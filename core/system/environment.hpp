#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace bottega {

using Environment = std::map<std::string, std::string>;

Environment CurrentEnvironment();

/// An empty variable counts as not set.
std::optional<std::string> GetVariable(const std::string& name);

/// Empty for a variable that is not set.
std::string ValueIn(const Environment& environment, const std::string& name);
void SetAll(Environment& environment, const Environment& values);
void UnsetAll(Environment& environment, const std::vector<std::string>& names);

/// Looks on PATH, unless `name` holds a slash.
std::optional<std::string> FindProgram(const std::string& name, const Environment& environment);

/// Strings in the form that exec takes. They must outlive the result.
std::vector<char*> PointersTo(const std::vector<std::string>& strings);
std::vector<std::string> AssignmentsOf(const Environment& environment);

}  // namespace bottega
