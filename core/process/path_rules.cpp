#include "core/process/path_rules.hpp"

#include <algorithm>
#include <map>

namespace bottega {

void AddRule(PathRules& rules, const fs::path& path, Access access) {
  std::error_code absent;
  const fs::path real = fs::canonical(path, absent);
  if (!absent) rules.push_back({real, access});
}

PathRules OutermostFirst(const PathRules& rules) {
  std::map<fs::path, Access> by_path;
  for (const PathRule& rule : rules) by_path[rule.path] = rule.access;
  PathRules sorted;
  for (const auto& [path, access] : by_path) sorted.push_back({path, access});
  return sorted;
}

PathRules Needed(const PathRules& rules) {
  PathRules needed;
  PathRules around;
  for (const PathRule& rule : OutermostFirst(rules)) {
    while (!around.empty() && !IsWithin(rule.path, around.back().path)) around.pop_back();
    const Access outside = around.empty() ? Access::kRead : around.back().access;
    const bool is_implied = rule.access == outside ||
                            (rule.access == Access::kReadIfPossible && outside == Access::kRead);
    if (!is_implied) needed.push_back(around.emplace_back(rule));
  }
  return needed;
}

bool AllowsWriting(const PathRules& rules, const fs::path& path) {
  Access access = Access::kRead;
  for (const PathRule& rule : OutermostFirst(rules)) {
    if (IsWithin(path, rule.path)) access = rule.access;
  }
  return access == Access::kWrite;
}

bool HoldsProtectedPath(const PathRules& rules, const fs::path& folder) {
  return std::ranges::any_of(rules, [&](const PathRule& rule) {
    return rule.access == Access::kRead && rule.path.starts_with(folder.native()) &&
           IsWithin(rule.path, folder);
  });
}

}  // namespace bottega
