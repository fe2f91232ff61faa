#include "core/dispatch/site.hpp"

#include "core/config/forge_defaults.hpp"
#include "core/git/remote.hpp"

namespace bottega {

void Confine(const JobSite& site, const git::Git& worktree, Environment& environment) {
  UnsetAll(environment, LoadForgeDefaults(site.context.paths).token_variables);
  git::BlockPushes(worktree, environment);
}

}  // namespace bottega
