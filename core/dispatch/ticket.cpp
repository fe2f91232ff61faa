#include "core/dispatch/ticket.hpp"

#include <fmt/core.h>

#include "core/system/environment.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

constexpr const char* kTicketFile = "live.json";

}  // namespace

void IssueTicket(const fs::path& run_dir, const Ticket& ticket) {
  WriteStored(run_dir / kTicketFile, ticket);
}

void WithdrawTicket(const fs::path& run_dir) { fs::remove(run_dir / kTicketFile); }

std::optional<Ticket> ReadTicket(const fs::path& run_dir) {
  return ReadStored<Ticket>(run_dir / kTicketFile);
}

std::optional<fs::path> EnclosingRunDir() {
  const auto named = GetVariable("BOTTEGA_RUN_DIR");
  return named ? std::optional(fs::weakly_canonical(*named)) : std::nullopt;
}

void RequirePerson(const fs::path& data_dir, const std::string& command) {
  const auto run_dir = EnclosingRunDir();
  if (!run_dir || !IsWithin(*run_dir, data_dir) || !ReadTicket(*run_dir)) return;
  throw Refused(
      fmt::format("an agent cannot run `bottega {}`: that is a person's decision", command),
      "say what is needed in your final message");
}

}  // namespace bottega
