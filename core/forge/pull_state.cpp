#include "core/forge/pull_state.hpp"

namespace bottega {

PullStanding StandingOf(const Forge& forge, std::int64_t number) {
  const sdk::Pull pull = forge.GetPull(number);
  if (pull.state == sdk::PullState::kMerged) return PullStanding::kMerged;
  if (pull.state == sdk::PullState::kClosed) return PullStanding::kClosed;
  if (pull.mergeability == sdk::Mergeability::kConflicting) return PullStanding::kConflicting;
  if (!forge.Describe().has_checks) return PullStanding::kOpen;
  const bool fails = std::ranges::count(forge.ChecksOn(pull.head_commit), sdk::CheckState::kFailed,
                                        &sdk::Check::state) > 0;
  return fails ? PullStanding::kFailing : PullStanding::kOpen;
}

std::string MergeCommandsFor(const Forge& forge, const sdk::Pull& pull) {
  if (HasWebPage(pull.url) || pull.state != sdk::PullState::kOpen) return {};
  const std::string& remote = forge.base_remote();
  return Join({ShellLine({"git", "switch", pull.base}),
               ShellLine({"git", "pull", "--ff-only", remote, pull.base}),
               ShellLine({"git", "pull", "--no-rebase", "--no-ff", "--no-edit", forge.head_remote(),
                          pull.head}),
               ShellLine({"git", "push", remote, pull.base})},
              " && ");
}

bool HasWebPage(const std::string& url) {
  return url.starts_with("http://") || url.starts_with("https://");
}

}  // namespace bottega
