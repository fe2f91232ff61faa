// "auto_merge": when bottega may merge a pull request into a branch that is not the trunk.
#pragma once

#include <bottega/forge.hpp>

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega {

struct MergeRules {
  bool enabled = true;
  double idle_window_minutes = 5;
  double checks_grace_minutes = 2;
  double watch_timeout_minutes = 60;
  int max_fix_iterations = 3;
  sdk::MergeMethod merge_method = sdk::MergeMethod::kSquash;
  Strings bot_logins;

  bool operator==(const MergeRules&) const = default;
};
BOOST_DESCRIBE_STRUCT(MergeRules, (),
                      (enabled, idle_window_minutes, checks_grace_minutes, watch_timeout_minutes,
                       max_fix_iterations, merge_method, bot_logins))

/// Refuses a value that is out of range, naming `file`.
void CheckMergeRules(const MergeRules& rules, const fs::path& file);

/// The method that the rules name or, where the repository forbids that, one which it allows.
sdk::MergeMethod MergeMethodOn(const sdk::ForgeInfo& forge, const MergeRules& rules);

}  // namespace bottega
