#include "core/dispatch/job_rules.hpp"

#include "core/git/git_dir.hpp"
#include "core/git/view.hpp"

namespace bottega {
namespace {

void AddReach(PathRules& rules, const Reach& reach) {
  for (const std::string& path : reach.writable) {
    if (path.ends_with('/')) fs::create_directories(path);
    AddRule(rules, path, Access::kWrite);
  }
  AddRule(rules, reach.private_dir, Access::kWrite);
}

}  // namespace

void CopyGlobalGitSettings(const Paths& paths, Reach& reach, Job& process) {
  if (reach.private_dir.empty()) {
    reach.private_dir = git::GitDirOf(process.cwd).value() / git::kViewFolder / "bottega-job";
    fs::create_directory(reach.private_dir);
  }
  const auto value_of = [&](const char* name) { return ValueIn(process.environment, name); };
  SetAll(process.environment,
         {{"PATH", (paths.hooks() / "git").string() + ":" + value_of("PATH")},
          {"BOTTEGA_GIT_SETTINGS", reach.private_dir / "gitconfig"},
          {"BOTTEGA_GIT_HOME", value_of("HOME") + ":" + value_of("XDG_CONFIG_HOME") + ":" +
                                   value_of("GIT_CONFIG_GLOBAL")}});
}

PathRules RulesForKeeper(const JobContext& job, const Environment& variables, const Reach& reach,
                         const fs::path& worktree) {
  SharedRules shared = job.protection.RulesFor(job.context.paths, variables);
  PathRules rules = std::move(shared.temporary);
  std::ranges::move(shared.others, std::back_inserter(rules));
  AddReach(rules, reach);
  AddRule(rules, worktree, Access::kWrite);
  AddRule(rules, worktree / ".git", Access::kReadIfPossible);
  AddRule(rules, job.repository.git().rules().hooks, Access::kReadIfPossible);
  for (const fs::path& folder : git::FoldersOfView(git::GitDirOf(worktree).value()))
    AddRule(rules, folder, Access::kWrite);
  return Needed(rules);
}

PathRules RulesForLauncher(const JobContext& job, const Environment& variables, const Reach& reach,
                           const fs::path& worktree) {
  const Paths& paths = job.context.paths;
  PathRules rules = job.protection.RulesFor(paths, variables).others;
  for (const fs::path& path : {paths.program, paths.prefix() / "lib/bottega", paths.hooks()})
    AddRule(rules, path, Access::kRead);
  AddReach(rules, reach);
  AddRule(rules, worktree, reach.writes_worktree ? Access::kWrite : Access::kRead);
  for (const std::string& path : reach.read_only) AddRule(rules, path, Access::kRead);
  // A job that pointed .git at its own git directory could make bottega's git run any command.
  AddRule(rules, worktree / ".git", Access::kRead);
  return OutermostFirst(rules);
}

Strings ListedFolders(const JobContext& job, const Environment& variables) {
  const SharedRules rules = job.protection.RulesFor(job.context.paths, variables);
  const PathRules in_force = OutermostFirst(rules.others);
  Strings folders;
  for (const PathRule& rule : rules.listed) {
    if (fs::is_directory(rule.path) && !HoldsProtectedPath(in_force, rule.path))
      folders.push_back(rule.path);
  }
  return folders;
}

}  // namespace bottega
