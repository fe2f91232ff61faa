#include "core/dispatch/folding.hpp"

#include <set>

#include "core/git/refs.hpp"
#include "core/git/trees.hpp"

namespace bottega {

void FoldSnapshots(const git::Repository& repository, const std::string& refs,
                   const std::string& tip) {
  const git::Git& git = repository.git();
  const std::string tree = git.TreeOf(tip);
  const std::string folded = refs + kFoldedRef;
  Strings names;
  std::set<std::string> parents{tip};
  std::string message = folded + "\n\n";
  for (const git::Ref& ref : git::ListRefs(git, {refs})) {
    if (ref.name.starts_with(refs + "saved/")) continue;
    names.push_back(ref.name);
    parents.insert(ref.id);
    message += ref.id + " " + ref.name + "\n";
  }
  git::ReplaceRefs(repository, names, folded,
                   git::SnapshotCommit(git, tree, {parents.begin(), parents.end()}, message));
}

}  // namespace bottega
