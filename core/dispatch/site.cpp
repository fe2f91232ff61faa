#include "core/dispatch/site.hpp"

#include "core/config/forge_defaults.hpp"
#include "core/git/remote.hpp"

namespace bottega {

void Confine(const JobSite& site, const git::Git& worktree, Environment& environment) {
  UnsetAll(environment, LoadForgeDefaults(site.context.paths).token_variables);
  git::BlockPushes(worktree, environment);
}

void RedirectImports(const JobSite& site, const fs::path& worktree, Environment& environment) {
  std::string& path = environment["PYTHONPATH"];
  path = (site.context.paths.hooks() / "python").string() + (path.empty() ? "" : ":") + path;
  environment["BOTTEGA_TREE"] = worktree;
  environment["BOTTEGA_CHECKOUTS"] =
      Join({site.repository.checkout(), site.repository.primary()}, "\n");
}

}  // namespace bottega
