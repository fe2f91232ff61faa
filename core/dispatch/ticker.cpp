#include "core/dispatch/ticker.hpp"

#include <charconv>
#include <cmath>

#include <bottega/plugin.h>

namespace bottega {
namespace {

/// Far more than is shown, so that no secret is cut in two before it is masked.
constexpr std::size_t kBytesLookedAt = 8192;
constexpr std::size_t kBytesShown = 400;

template <class Number>
std::optional<Number> AmountIn(std::string_view text) {
  Number number = -1;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number >= 0 && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

}  // namespace

Ticker::Ticker(const JobContext& job, Activity activity)
    : masker_(job.masker),
      activity_(std::move(activity)),
      spent_before_(activity_.cost_usd),
      line_(job.context.reporter.Show(activity_)) {}

void Ticker::TakeEvent(std::string_view kind, std::string_view text) {
  if (!line_) return;
  if (kind == BOTTEGA_EVENT_MESSAGE || kind == BOTTEGA_EVENT_ACTION) return Say(text);
  if (kind == BOTTEGA_EVENT_TOKENS) activity_.tokens = AmountIn<std::int64_t>(text);
  if (const auto cost = kind == BOTTEGA_EVENT_COST ? AmountIn<double>(text) : std::nullopt)
    activity_.cost_usd = spent_before_.value_or(0) + *cost;
  line_->Update(activity_);
}

void Ticker::TakeOutput(std::string_view bytes) {
  if (!line_) return;
  output_ += bytes;
  // Mask only whole lines, so that no secret is cut in two.
  const std::size_t end = output_.find_last_of("\r\n");
  if (end != std::string::npos) {
    const std::string masked = masker_.Mask(std::string_view(output_).substr(0, end));
    const std::string_view lines = TrimEnd(masked);
    Say(lines.substr(lines.find_last_of("\r\n") + 1));
    output_.erase(0, end + 1);
  }
  output_.resize(std::min(output_.size(), kBytesLookedAt));
}

void Ticker::Say(std::string_view text) {
  if (Trim(text).empty()) return;
  const std::string clean = masker_.Mask(Printable(text.substr(0, kBytesLookedAt)));
  activity_.detail = Clipped(OneLine(clean), kBytesShown);
  line_->Update(activity_);
}

}  // namespace bottega
