#include "core/dispatch/guard.hpp"

#include <bottega/json_lines.hpp>
#include <fmt/core.h>

#include "core/dispatch/ticket.hpp"
#include "core/git/repository.hpp"

namespace bottega {
namespace {

struct Territory {
  fs::path worktree;
  fs::path checkout;  ///< The user's own.
  std::vector<fs::path> also_writable;
};

std::optional<Territory> FindTerritory(const fs::path& cwd) {
  if (const auto run_dir = EnclosingRunDir()) {
    if (const auto ticket = ReadTicket(*run_dir)) {
      return Territory{ticket->worktree, ticket->checkout, {*run_dir}};
    }
  }
  const auto top = git::Git(cwd).Ask({"rev-parse", "--show-toplevel"}, git::No::kAnyFailure);
  if (!top) return std::nullopt;
  const git::Repository repository = git::Repository::Discover(cwd);
  if (repository.checkout() == *top) return std::nullopt;
  return Territory{*top, repository.checkout(), {}};
}

/// Why `target` may not be written, with the path that was probably meant. Nothing if it may.
std::optional<std::string> ObjectToWrite(const Territory& territory, const fs::path& target) {
  const auto holds_target = [&](const fs::path& directory) { return IsWithin(target, directory); };
  if (holds_target(territory.worktree)) return std::nullopt;
  if (std::ranges::any_of(territory.also_writable, holds_target)) return std::nullopt;
  if (!holds_target(territory.checkout)) {
    return fmt::format("{} is outside the worktree, {}", target.string(),
                       territory.worktree.string());
  }
  const fs::path meant = territory.worktree / target.lexically_relative(territory.checkout);
  return fmt::format("{} is in the user's own checkout; write {} instead", target.string(),
                     meant.string());
}

}  // namespace

void Guard(std::string_view hook_input) {
  sdk::JsonLines parser;
  const sdk::JsonView call = parser.Parse(hook_input);
  if (!call["tool_input"].exists()) {
    throw Refused("guard expects a hook's JSON, with \"tool_input\", on stdin",
                  "it is for a harness to run; see docs/harnesses.md");
  }
  const fs::path cwd = fs::absolute(call["cwd"].exists() ? call["cwd"].text() : ".");
  for (const char* key : {"file_path", "notebook_path"}) {
    const std::string_view named = call["tool_input"][key].text();
    const auto territory = named.empty() ? std::nullopt : FindTerritory(cwd);
    if (!territory) continue;
    if (const auto objection = ObjectToWrite(*territory, fs::weakly_canonical(cwd / named))) {
      throw Refused(*objection, "work only in the worktree");
    }
  }
}

}  // namespace bottega
