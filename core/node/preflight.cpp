#include "core/node/preflight.hpp"

#include "core/dispatch/launcher.hpp"

namespace bottega {
namespace {

/// Each role with its own profile, and again with each fallback profile.
std::vector<RoleUse> WithFallbacks(const Session& session, const std::vector<RoleUse>& roles) {
  std::vector<RoleUse> uses;
  for (const RoleUse& use : roles) {
    for (const std::string& profile : session.config().WithFallbacks(use.profile))
      uses.push_back({use.role, profile, use.prompt, use.duty});
  }
  return uses;
}

}  // namespace

void Preflight(Session& session, const Needs& needs) {
  const Paths& paths = session.context().paths;
  if (needs.commits) session.repository().RequireIdentity();
  CheckLauncher(paths, needs.test_launcher);
  Strings uncounted;
  for (const RoleUse& use : WithFallbacks(session, needs.roles)) {
    const Agent& agent = session.AgentOf(use.profile);
    CheckPrompt(paths, use.prompt);
    if (!agent.probe.reports_cost && !Has(uncounted, use.profile)) uncounted.push_back(use.profile);
  }
  Reporter& reporter = session.context().reporter;
  if (needs.has_budget && !uncounted.empty()) {
    reporter.Warning("--budget cannot count these profiles, whose harness reports no cost: " +
                     Join(uncounted, ", "));
  }
}

void WarnOfUncommitted(const git::Repository& repository, Reporter& reporter,
                       const std::string& taken) {
  // bottega reads its own files from the checkout, committed or not.
  static const Strings own{"bottega.json", "bottega.lock", ".atdd-pipeline.json", ".bottega/",
                           ".worktreeinclude"};
  const Completed status = repository.git().Attempt(
      {"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"},
      {.variables = {{"GIT_OPTIONAL_LOCKS", "0"}}});
  Strings files;
  for (const std::string& record : Split(status.out, '\0')) {
    const std::string file = record.substr(3);
    const auto holds_it = [&](const std::string& path) { return file.starts_with(path); };
    if (std::ranges::none_of(own, holds_it) && (taken.empty() || !IsWithin(file, taken)))
      files.push_back(file);
  }
  if (files.empty()) return;
  reporter.Warning("agents will not see what is not committed in your checkout: " +
                   Summarize(files));
}

}  // namespace bottega
