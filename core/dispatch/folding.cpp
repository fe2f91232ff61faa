#include "core/dispatch/folding.hpp"

#include <set>

#include "core/git/refs.hpp"
#include "core/git/trees.hpp"

namespace bottega {

void FoldSnapshots(const git::Repository& repository, const std::string& refs,
                   const std::string& tree) {
  const git::Git& git = repository.git();
  Strings names;
  std::set<std::string> commits;
  for (const git::Ref& ref : git::ListRefs(git, {refs})) {
    if (ref.name.starts_with(refs + "saved/") && git.TreeOf(ref.id) != tree) continue;
    names.push_back(ref.name);
    commits.insert(ref.id);
  }
  const std::string folded = refs + kFoldedRef;
  if (names.empty() || names == Strings{folded}) return;
  const std::string commit =
      git::SnapshotCommit(git, git.TreeOf(names.back()), {commits.begin(), commits.end()},
                          folded + "\n\n" + Join(names, "\n"));
  git::ReplaceRefs(repository, names, folded, commit);
}

}  // namespace bottega
