// A run directory holds a ticket for as long as its dispatch is live. It is all that the commands
// an agent runs (signal, guard) need, since a sandbox may hide everything else from them.
#pragma once

#include <optional>
#include <string>

#include <boost/describe/class.hpp>

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega {

struct Ticket {
  static constexpr int kVersion = 1;
  std::string role;
  Strings signals;  ///< What the role may signal.
  Strings items;    ///< What it may uncheck.
  fs::path worktree;
  fs::path checkout;
};
BOOST_DESCRIBE_STRUCT(Ticket, (), (role, signals, items, worktree, checkout))

void IssueTicket(const fs::path& run_dir, const Ticket& ticket);
void WithdrawTicket(const fs::path& run_dir);
std::optional<Ticket> ReadTicket(const fs::path& run_dir);

/// BOTTEGA_RUN_DIR, if it is set.
std::optional<fs::path> EnclosingRunDir();

/// Refuses when this process is part of a live dispatch under `data_dir`.
void RequirePerson(const fs::path& data_dir, const std::string& command);

}  // namespace bottega
