#include "history.hpp"

#include <sstream>

namespace bottega::local {

sdk::RunResult History::Attempt(const sdk::Strings& args) const {
  sdk::RunRequest request{.argv = {"git", "--git-dir", git_dir_}, .timeout_seconds = 600};
  sdk::Append(request.argv, args);
  return host_.Run(request);
}

std::string History::Run(const sdk::Strings& args) const {
  const sdk::RunResult result = Attempt(args);
  if (result.exit_code == 0) return result.out;
  throw sdk::Error(
      BOTTEGA_UNAVAILABLE,
      "git " + args.front() + " failed: " + result.err.substr(0, result.err.find('\n')),
      "check the remote, then run the command again");
}

std::string History::Tip(const std::string& url, const std::string& branch) const {
  const std::string ref = "refs/heads/" + branch;
  std::istringstream rows(Run({"ls-remote", "--", url, ref}));
  for (std::string commit, name; rows >> commit >> name;) {
    if (name != ref) continue;
    if (Attempt({"cat-file", "-e", commit}).exit_code != 0) {
      Run({"fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules",
           "--", url, ref});
    }
    return commit;
  }
  return {};
}

bool History::IsAncestor(const std::string& ancestor, const std::string& descendant) const {
  return Attempt({"merge-base", "--is-ancestor", ancestor, descendant}).exit_code == 0;
}

bool History::HasLanded(const std::string& head, const std::string& base,
                        const std::string& searched_to) const {
  if (IsAncestor(head, base)) return true;
  sdk::Strings list{"rev-list", "--first-parent", "--no-commit-header", "--format=%H %T",
                    base,       "^" + head};
  if (!searched_to.empty() && IsAncestor(searched_to, base)) list.push_back("^" + searched_to);
  // Right after a squash or a rebase, merging the branch once more changes nothing.
  std::istringstream rows(Run(list));
  for (std::string commit, tree; rows >> commit >> tree;) {
    const sdk::RunResult merged = Attempt({"merge-tree", "--write-tree", commit, head});
    if (merged.exit_code == 0 && merged.out.starts_with(tree)) return true;
  }
  return false;
}

}  // namespace bottega::local
