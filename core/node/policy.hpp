// The ways in which tasks, stories and campaigns differ on purpose.
#pragma once

#include "core/config/frozen.hpp"
#include "core/dispatch/receipt.hpp"

namespace bottega {

inline constexpr int kMostJobs = 256;

enum class BudgetScope { kNode, kRun };

struct Policy {
  int jobs = 1;
  std::optional<double> budget_usd;
  BudgetScope budget_counts = BudgetScope::kRun;
  bool side_by_side = true;  ///< For the agents of one step.
  bool waits_out_limits = true;
  bool retries = true;  ///< A dispatch that met overload, a lost connection or an interrupt.
  bool merges = false;  ///< If not, a person does.
  bool outlasts_outage = false;  ///< Of the forge, while a pull request is watched.
  SettingsConsent takes_new_settings;
};

/// How a failed dispatch is done again, at no cost in attempts.
struct Repeat {
  EpochSeconds profile_pauses_until = 0;
  EpochSeconds node_backs_off_until = 0;
  bool is_mishap = false;   ///< Only a few of those in a row are repeated.
  bool falls_back = false;  ///< Another profile takes over.
};

struct Circumstances {
  EpochSeconds now = 0;
  EpochSeconds last_pause = 0;  ///< Of its profile.
  std::size_t mishaps = 0;      ///< In a row, before this dispatch.
  bool is_interrupted = false;  ///< This very command.
  bool has_fallback = false;    ///< Another profile could take over now.
};

/// Nothing when the failure in `receipt` stops the node.
std::optional<Repeat> RepeatAfter(const Receipt& receipt, const Policy& policy,
                                  const Circumstances& circumstances);

}  // namespace bottega
