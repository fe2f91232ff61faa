#include "core/node/policy.hpp"

#include <array>

#include "core/dispatch/assess.hpp"

namespace bottega {

std::optional<Repeat> RepeatAfter(const Receipt& receipt, const Policy& policy,
                                  const Circumstances& circumstances) {
  using enum sdk::FailureKind;
  constexpr std::array<EpochSeconds, 3> kBackOffSeconds{5, 20, 60};
  constexpr EpochSeconds kWaitWithoutResetTime = 600;
  const auto [now, last_pause, mishaps, is_interrupted] = circumstances;
  const engine::Stop& failure = receipt.failure.value();
  if (failure.reason == stop::kRateLimited && policy.waits_out_limits) {
    // A reset time that has already been tried must not turn the wait into a tight loop.
    const bool is_news = failure.resets_at > std::min(now, last_pause);
    return Repeat{is_news ? std::max(*failure.resets_at, now) : now + kWaitWithoutResetTime};
  }
  if (!policy.retries) return std::nullopt;
  if (failure.reason == stop::kInterrupted && is_interrupted) return Repeat{};
  if (mishaps == kBackOffSeconds.size()) return std::nullopt;
  if (failure.reason == stop::kInterrupted) return Repeat{.is_mishap = true};
  const bool passes_by_itself =
      failure.reason == stop::kDispatchFailed &&
      Has(std::array{kOverloaded, kServerError, kConnectionLost}, receipt.failure_kind);
  if (!passes_by_itself) return std::nullopt;
  return Repeat{.node_backs_off_until = now + kBackOffSeconds.at(mishaps), .is_mishap = true};
}

}  // namespace bottega
