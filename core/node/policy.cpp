#include "core/node/policy.hpp"

#include <array>

#include "core/dispatch/assess.hpp"

namespace bottega {

std::optional<Repeat> RepeatAfter(const Receipt& receipt, const Policy& policy,
                                  const Circumstances& circumstances) {
  using enum sdk::FailureKind;
  constexpr std::array<EpochSeconds, 3> kBackOffSeconds{5, 20, 60};
  constexpr EpochSeconds kWaitWithoutResetTime = 600;
  const auto [now, last_pause, mishaps, is_interrupted, has_fallback] = circumstances;
  const engine::Stop& failure = receipt.failure.value();

  if (stop::Takes(failure, stop::Cure::kAwaitLimit) && (policy.waits_out_limits || has_fallback)) {
    // A reset time that has already been tried must not turn the wait into a tight loop.
    const bool is_news = failure.resets_at > (has_fallback ? now : std::min(now, last_pause));
    return Repeat{.profile_pauses_until =
                      is_news ? std::max(*failure.resets_at, now) : now + kWaitWithoutResetTime,
                  .falls_back = has_fallback};
  }
  const bool may_retry = policy.retries && mishaps < kBackOffSeconds.size();
  if (stop::Takes(failure, stop::Cure::kRepeat)) {
    if (policy.retries && is_interrupted) return Repeat{};
    return may_retry ? std::optional(Repeat{.is_mishap = true}) : std::nullopt;
  }
  const bool passes_by_itself =
      stop::Takes(failure, stop::Cure::kRepeatIfTransient) &&
      Has(std::array{kOverloaded, kServerError, kConnectionLost}, receipt.failure_kind);
  if (!passes_by_itself && stop::KindOf(failure).fault != stop::Fault::kAccount)
    return std::nullopt;
  if (passes_by_itself && may_retry)
    return Repeat{.node_backs_off_until = now + kBackOffSeconds.at(mishaps), .is_mishap = true};
  if (!has_fallback) return std::nullopt;
  return Repeat{.profile_pauses_until = now + kWaitWithoutResetTime, .falls_back = true};
}

}  // namespace bottega
