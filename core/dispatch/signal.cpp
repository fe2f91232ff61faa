#include "core/dispatch/signal.hpp"

#include <fmt/core.h>

#include "core/system/json_file.hpp"

namespace bottega {
namespace {

constexpr const char* kSignalFile = "signal.json";
constexpr std::size_t kMaxReasonBytes = 2000;

/// Takes "T3", "t3", "[T3]" and "T3,T7" alike.
Strings ItemsNamed(const Strings& words, const Ticket& ticket) {
  Strings items;
  for (const std::string& word : Split(ReplaceAll(Join(words, " "), ",", " "), ' ')) {
    const std::string key = Slug(word, word.size());
    if (word.empty()) continue;
    const auto known = std::ranges::find(ticket.items, key, Lowercase);
    if (known == ticket.items.end()) {
      throw Refused(fmt::format("there is no to-do item {}", word),
                    "signal again with ids from: " + Join(ticket.items, " "));
    }
    items.push_back(*known);
  }
  return items;
}

Signal Checked(const Signal& given, const Ticket& ticket) {
  if (ticket.signals.empty()) {
    throw Refused(fmt::format("the {} does not signal", ticket.role),
                  "end with your final message");
  }
  const std::string name = Lowercase(given.signal);
  if (!Has(ticket.signals, name)) {
    throw Refused(fmt::format("the {} cannot signal \"{}\"", ticket.role, given.signal),
                  "signal one of: " + Join(ticket.signals, ", "));
  }
  return {.signal = name,
          .reason = Clipped(OneLine(given.reason), kMaxReasonBytes),
          .uncheck = ItemsNamed(given.uncheck, ticket),
          .accept = given.accept};
}

}  // namespace

Signal GiveSignal(const fs::path& run_dir, const Signal& given, EpochSeconds now) {
  const auto ticket = ReadTicket(run_dir);
  if (!ticket) {
    throw Refused("no agent is running in " + run_dir.string(),
                  "signal only from a running dispatch, with the command that its prompt gives");
  }
  const auto log = [&](const std::string& result) {
    const std::string call = OneLine(given.signal + ": " + given.reason + " " +
                                     Join(given.uncheck, " ") + " " + Join(given.accept, " "));
    AppendToFile(run_dir / "signal.log", fmt::format("{} {} ({})\n", IsoTime(now), call, result));
  };
  try {
    Signal signal = Checked(given, *ticket);
    WriteStored(run_dir / kSignalFile, signal);
    log("recorded");
    return signal;
  } catch (const Error& error) {
    log("refused: " + OneLine(error.what()));
    throw;
  }
}

std::optional<Signal> ReadSignal(const fs::path& run_dir, const Ticket& ticket) {
  try {
    const auto signal = ReadStored<Signal>(run_dir / kSignalFile);
    return signal ? std::optional(Checked(*signal, ticket)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // The agent wrote the file by hand, and wrongly.
  }
}

}  // namespace bottega
