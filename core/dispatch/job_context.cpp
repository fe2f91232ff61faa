#include "core/dispatch/job_context.hpp"

#include "core/config/forge_defaults.hpp"
#include "core/git/remote.hpp"

namespace bottega {

void Confine(const JobContext& job, const git::Git& worktree, Environment& environment) {
  UnsetAll(environment, LoadForgeDefaults(job.context.paths).token_variables);
  git::BlockPushes(worktree, environment);
}

}  // namespace bottega
