// The ways in which tasks, stories and campaigns differ on purpose.
#pragma once

#include "core/config/frozen.hpp"
#include "core/dispatch/receipt.hpp"

namespace bottega {

inline constexpr int kMostJobs = 256;

struct Policy {
  int jobs = 1;
  std::optional<double> budget_usd;  ///< For all nodes together.
  std::optional<int> max_open;       ///< How many pull requests may wait for a person.
  bool watches = false;              ///< Keep polling when no node can move.
  bool side_by_side = true;          ///< The agents of one step run in parallel.
  bool waits_out_limits = true;
  bool retries = true;  ///< Repeat an agent run after overload, a lost connection or an interrupt.
  SettingsConsent takes_new_settings;
};

/// How a failed agent run is repeated. A repeat does not use up an attempt.
struct Repeat {
  EpochSeconds profile_pauses_until = 0;
  EpochSeconds node_backs_off_until = 0;
  bool is_mishap = false;   ///< Counts towards the limit on consecutive retries.
  bool falls_back = false;  ///< Another profile takes over.
};

struct Circumstances {
  EpochSeconds now = 0;
  EpochSeconds last_pause = 0;  ///< When the profile's last pause ends.
  std::size_t mishaps = 0;      ///< Consecutive retries before this agent run.
  bool is_interrupted = false;  ///< This bottega process was itself interrupted.
  bool has_fallback = false;    ///< Another profile could take over now.
};

/// How to repeat the failed run in `receipt`. Nothing when the failure stops the node.
std::optional<Repeat> RepeatAfter(const Receipt& receipt, const Policy& policy,
                                  const Circumstances& circumstances);

}  // namespace bottega
