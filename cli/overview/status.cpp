#include "core/overview/status.hpp"

#include <fmt/core.h>

#include "cli/handlers.hpp"
#include "cli/input.hpp"
#include "cli/json_output.hpp"
#include "cli/render.hpp"
#include "core/node/inheritance.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/log.hpp"

namespace bottega::cli {
namespace {

using overview::Attention;
using overview::Item;

struct Group {
  Attention attention;
  const char* heading;
  Style style;
  std::size_t most;  ///< How many items are shown, keeping the newest.
};

constexpr std::size_t kAll = SIZE_MAX;
constexpr std::array kGroups{Group{Attention::kNeedsYou, "Needs you", Style::kWarning, kAll},
                             Group{Attention::kRunning, "Running", Style::kCommand, kAll},
                             Group{Attention::kIdle, "Not running", Style::kPlain, 10},
                             Group{Attention::kFinished, "Finished", Style::kGood, 5}};

std::string WithShortHome(const std::string& text) {
  const auto home = GetVariable("HOME");
  return home && *home != "/" ? ReplaceAll(text, " " + *home + "/", " ~/") : text;
}

Styled HeadOf(const Item& item, const Group& group) {
  const bool is_stuck = Has(Strings{"stopped", "parked", "escalated"}, item.state);
  return {
      {"  " + (item.kind == overview::Kind::kTask ? "" : sdk::NameOf(item.kind) + " ") + item.id,
       Style::kBold},
      {item.pull_state ? sdk::NameOf(*item.pull_state) : item.state,
       is_stuck ? Style::kBad : group.style},
      {item.cost_usd ? MoneyText(item.cost_usd) + " reported" : "", Style::kDim},
      {OneLine(item.title)}};
}

void AddGroup(std::vector<Styled>& lines, const Group& group, std::vector<Item> items,
              std::size_t columns) {
  constexpr std::size_t kDetailBytes = 400;
  std::erase_if(items, [&](const Item& item) { return item.attention != group.attention; });
  if (items.empty()) return;
  if (!lines.empty()) lines.emplace_back();
  lines.push_back({{fmt::format("{} ({})", group.heading, items.size()), Style::kBold}});
  const std::size_t hidden = items.size() - std::min(items.size(), group.most);
  items.erase(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(hidden));
  std::vector<Styled> heads;
  heads.reserve(items.size());
  for (const Item& item : items) heads.push_back(HeadOf(item, group));
  heads = InColumns(heads);
  for (std::size_t i = 0; i < items.size(); ++i) {
    lines.push_back(Fitted(heads[i], columns));
    // The detail and the hint may wrap, since a truncated path or command is of no use.
    if (!items[i].detail.empty())
      lines.push_back(
          {{"    " + Clipped(WithShortHome(items[i].detail), kDetailBytes), Style::kDim}});
    if (items[i].next) lines.push_back({{"    next: "}, {*items[i].next, Style::kCommand}});
  }
  if (hidden > 0)
    lines.push_back({{fmt::format("  and {} more, which --json has too", hidden), Style::kDim}});
}

std::vector<Styled> StatusLines(const std::vector<Item>& items, bool is_whole,
                                const Screen& screen) {
  if (items.empty() && is_whole)
    return {
        {{"nothing is under way here; start with: "}, {"bottega go '<request>'", Style::kCommand}}};
  const std::size_t columns = screen.is_interactive() ? screen.size().columns : kAll;
  std::vector<Styled> lines;
  for (const Group& group : kGroups) AddGroup(lines, group, items, columns);
  return lines;
}

int WatchStatus(Invocation& call, overview::Status& status) {
  constexpr EpochSeconds kRefreshSeconds = 2;
  CatchInterrupts();
  Console& console = call.console();
  Screen& screen = console.output();
  std::vector<Styled> shown;
  try {
    do {
      const std::vector<Item> items = status.Look();
      std::vector<Styled> lines = StatusLines(items, status.problems().empty(), screen);
      for (const std::string& problem : status.problems())
        lines.push_back({{"warning: ", Style::kWarning}, {problem}});
      if (screen.is_interactive()) {
        screen.Draw(Wrapped(lines, screen.size().columns));
      } else if (lines != shown) {
        console.Lines(lines);
        console.Line();
      }
      shown = std::move(lines);
    } while (!console.has_lost_reader() &&
             call.clock().SleepUntil(call.clock().Now() + kRefreshSeconds));
  } catch (const Cancelled&) {
    LogDebug("the watch was ended");
  } catch (const Error&) {
    screen.Erase();
    throw;
  }
  screen.Erase();
  if (screen.is_interactive()) console.Lines(shown);
  return kExitDone;
}

overview::Naming NamingFor(const Console& console) {
  return console.is_json() ? overview::Naming::kWhole : overview::Naming::kShort;
}

/// Each repository has its own settings and pinned plugins, and so gets an invocation of its own.
int StatusOfAll(Invocation& call) {
  Console& console = call.console();
  std::vector<Item> all;
  Strings problems;
  for (const fs::path& checkout : overview::KnownRepositories(call.context().paths)) {
    try {
      Invocation there(call.name(), {}, console, call.clock());
      there.Relocate(call.context().paths, checkout);
      overview::Status status(there.context(), there.repository(), NamingFor(console));
      std::vector<Item> items = status.Look();
      for (const std::string& problem : status.problems())
        problems.push_back(ShortPath(checkout) + ": " + problem);
      for (Item& item : items) {
        item.repository = checkout;
        if (item.next) item.next = ShellLine({"cd", checkout}) + " && " + *item.next;
      }
      if (items.empty()) continue;
      if (!console.is_json()) {
        console.Lines(
            {{{(all.empty() ? "── " : "\n── ") + ShortPath(checkout), Style::kBold}}, {}});
        console.Lines(StatusLines(items, true, console.output()));
      }
      std::ranges::move(items, std::back_inserter(all));
    } catch (const Error& error) {
      problems.push_back(fmt::format("{}: {}", ShortPath(checkout), error.what()));
    }
  }
  if (!PrintJson(console, all) && all.empty())
    console.Line("nothing is under way in any repository");
  for (const std::string& problem : problems) console.Warning(problem);
  return problems.empty() ? kExitDone : static_cast<int>(ErrorKind::kFailed);
}

}  // namespace

int Status(Invocation& call) {
  Console& console = call.console();
  if (call.arguments().Has("--all")) {
    RefuseFlags(call.arguments(), {"--watch"}, "does not go with --all");
    return StatusOfAll(call);
  }
  overview::Status status(call.context(), call.repository(), NamingFor(console));
  const bool watches = call.arguments().Has("--watch");
  if (watches && console.is_json())
    throw BadUsage("--json prints one value, so it cannot watch", "leave out one of them");
  WarnOfEarlierWork(call.context().paths.data, call.repository(), console);
  if (watches) return WatchStatus(call, status);
  const std::vector<Item> items = status.Look();
  const bool is_whole = status.problems().empty();
  if (!PrintJson(console, items)) console.Lines(StatusLines(items, is_whole, console.output()));
  for (const std::string& problem : status.problems()) console.Warning(problem);
  return is_whole ? kExitDone : static_cast<int>(ErrorKind::kFailed);
}

}  // namespace bottega::cli
