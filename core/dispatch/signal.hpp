// A verdict is a file that an agent writes through `bottega signal`. Prose is never read as one.
#pragma once

#include "core/dispatch/ticket.hpp"
#include "core/system/clock.hpp"

namespace bottega {

struct Signal {
  static constexpr int kVersion = 1;
  std::string signal;
  std::string reason;
  Strings uncheck;
  Strings accept;  ///< The names of findings.
};
BOOST_DESCRIBE_STRUCT(Signal, (), (signal, reason, uncheck, accept))

/// Logs the call and, if the dispatch is live and its role may give it, records it over any
/// earlier one. Writes only inside `run_dir`.
Signal GiveSignal(const fs::path& run_dir, const Signal& given, EpochSeconds now);

/// The last signal that was given, if the ticket allows it.
std::optional<Signal> ReadSignal(const fs::path& run_dir, const Ticket& ticket);

}  // namespace bottega
