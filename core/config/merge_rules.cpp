#include "core/config/merge_rules.hpp"

#include <fmt/core.h>

#include "core/system/json_file.hpp"

namespace bottega {

void CheckMergeRules(const MergeRules& rules, const fs::path& file) {
  constexpr int kMinutesInAYear = 525600;
  constexpr int kMostFixes = 100;
  const auto require = [&](const char* key, double value, int most) {
    if (value >= 0 && value <= most) return;
    throw WrongValueError(file, fmt::format("\"auto_merge.{}\" must be 0 to {}", key, most));
  };
  require("idle_window_minutes", rules.idle_window_minutes, kMinutesInAYear);
  require("checks_grace_minutes", rules.checks_grace_minutes, kMinutesInAYear);
  require("watch_timeout_minutes", rules.watch_timeout_minutes, kMinutesInAYear);
  require("max_fix_iterations", rules.max_fix_iterations, kMostFixes);
}

sdk::MergeMethod MergeMethodOn(const sdk::ForgeInfo& forge, const MergeRules& rules) {
  const std::vector<sdk::MergeMethod>& allowed = forge.merge_methods;
  const bool is_allowed = allowed.empty() || Has(allowed, rules.merge_method);
  return is_allowed ? rules.merge_method : allowed.front();
}

}  // namespace bottega
