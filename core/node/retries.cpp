#include "core/node/retries.hpp"

#include "core/system/interrupt.hpp"

namespace bottega {

std::string Retries::ProfileAtHand(const std::string& profile) const {
  const auto free_at = [&, time = now()](const std::string& one) {
    return std::max(time, session_.PausedUntil(one));
  };
  return std::ranges::min(session_.config().WithFallbacks(profile), {}, free_at);
}

EpochSeconds Retries::PauseBefore(const std::string& profile) const {
  const EpochSeconds paused =
      session_.policy().waits_out_limits ? session_.PausedUntil(ProfileAtHand(profile)) : 0;
  const EpochSeconds until = std::max(paused, backs_off_until_);
  return until > now() ? until : 0;
}

bool Retries::HasFallbackFor(const Receipt& receipt, const std::string& profile) const {
  return std::ranges::any_of(session_.config().WithFallbacks(profile), [&](const std::string& one) {
    return one != receipt.profile && !Has(failed_profiles_, one) &&
           session_.PausedUntil(one) <= now();
  });
}

bool Retries::Repeats(const Receipt& receipt, const std::string& profile, bool may_fall_back) {
  if (!receipt.failure) {
    mishaps_ = 0;
    failed_profiles_.clear();
    return false;
  }
  const auto repeat =
      RepeatAfter(receipt, session_.policy(),
                  {now(), session_.PausedUntil(receipt.profile), mishaps_, Interrupted(),
                   may_fall_back && HasFallbackFor(receipt, profile)});
  if (!repeat) return false;
  session_.Pause(receipt.profile, repeat->profile_pauses_until);
  backs_off_until_ = repeat->node_backs_off_until;
  if (repeat->is_mishap) ++mishaps_;
  if (repeat->falls_back) {
    mishaps_ = 0;
    failed_profiles_.push_back(receipt.profile);
    reporter_.Progress(fmt::format("profile {} is paused until {}, so {} takes over",
                                   receipt.profile, LocalTime(repeat->profile_pauses_until),
                                   ProfileAtHand(profile)));
  }
  return true;
}

}  // namespace bottega
