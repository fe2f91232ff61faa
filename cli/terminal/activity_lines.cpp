#include "cli/terminal/activity_lines.hpp"

#include <fmt/core.h>

#include "core/system/amounts.hpp"
#include "core/system/text.hpp"

namespace bottega::cli {
namespace {

enum Column { kNodeColumn, kNameColumn, kModelColumn, kTimeColumn, kTokensColumn, kCostColumn };

constexpr std::size_t kLeastForDetail = 18;

std::string WholeSeconds(std::int64_t seconds) {
  return seconds < 10 ? fmt::format("{}s", seconds) : DurationText(seconds * 1000);
}

std::string DetailOf(const Activity& activity, EpochSeconds now) {
  if (!activity.until) return OneLine(activity.detail);
  constexpr EpochSeconds kHalfDay = 43200;
  const EpochSeconds left = std::max<EpochSeconds>(*activity.until - now, 0);
  return fmt::format("until {} ({} left), {}",
                     LocalTime(*activity.until, left < kHalfDay ? "%H:%M" : "%b %d %H:%M"),
                     WholeSeconds(left), OneLine(activity.detail));
}

Styled CellsOf(const TimedActivity& timed, std::size_t columns, EpochSeconds now) {
  const Activity& activity = timed.activity;
  return {Fitted({{OneLine(activity.node), Style::kBold}}, std::max<std::size_t>(columns / 5, 1))
              .front(),
          {OneLine(activity.name), activity.is_wait ? Style::kWarning : Style::kCommand},
          {OneLine(activity.model), Style::kDim},
          {WholeSeconds(timed.seconds)},
          {activity.tokens ? CountText(*activity.tokens) + " tok" : "", Style::kDim},
          {activity.cost_usd ? MoneyText(activity.cost_usd) : ""},
          {DetailOf(activity, now)}};
}

std::size_t WidthBeforeDetail(const std::vector<Styled>& rows) {
  std::size_t width = 0;
  for (std::size_t column = kNodeColumn; column <= kCostColumn; ++column) {
    std::size_t widest = 0;
    for (const Styled& row : rows) widest = std::max(widest, DisplayWidth(row[column].text));
    if (widest > 0) width += widest + 2;
  }
  return width;
}

}  // namespace

std::vector<Styled> ActivityLines(const std::vector<TimedActivity>& activities, std::size_t columns,
                                  EpochSeconds now) {
  std::vector<Styled> rows;
  rows.reserve(activities.size());
  for (const TimedActivity& timed : activities) rows.push_back(CellsOf(timed, columns, now));
  for (const Column spare : {kModelColumn, kTokensColumn, kCostColumn}) {
    if (WidthBeforeDetail(rows) + kLeastForDetail <= columns) break;
    for (Styled& row : rows) row[spare].text.clear();
  }
  std::vector<Styled> lines = InColumns(rows);
  for (Styled& line : lines) line = Fitted(line, columns);
  return lines;
}

}  // namespace bottega::cli
