// Chooses the profile and start time of a node's next agent run, and whether to repeat a failure.
#pragma once

#include "core/node/session.hpp"

namespace bottega {

/// Each `profile` is the one that the role is bound to, which may have fallbacks.
class Retries {
 public:
  Retries(Session& session, Reporter& reporter) : session_(session), reporter_(reporter) {}

  /// The first of the profile and its fallbacks that is not paused, or else the first to come back.
  std::string ProfileAtHand(const std::string& profile) const;
  /// When the next dispatch may start. 0 if it may now.
  EpochSeconds PauseBefore(const std::string& profile) const;
  bool BacksOffUntil(EpochSeconds time) const { return time == backs_off_until_; }

  /// Records how an agent run ended, and returns whether to repeat it.
  bool Repeats(const Receipt& receipt, const std::string& profile, bool may_fall_back);

 private:
  bool HasFallbackFor(const Receipt& receipt, const std::string& profile) const;
  EpochSeconds now() const { return session_.context().clock.Now(); }

  Session& session_;
  Reporter& reporter_;
  std::size_t mishaps_ = 0;
  Strings failed_profiles_;  ///< Since the last successful agent run.
  EpochSeconds backs_off_until_ = 0;
};

}  // namespace bottega
