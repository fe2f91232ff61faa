#include "core/campaign/removal.hpp"

#include "core/campaign/files.hpp"
#include "core/dispatch/folding.hpp"
#include "core/git/refs.hpp"

namespace bottega::campaign {

Strings Prune(const git::Repository& repository) {
  Strings refs = git::RefsUnder(repository.git(), kRefsOfNodes);
  std::erase_if(refs, [](const fs::path& ref) {
    return ref != kRefsOfNodes / ref.parent_path().filename() / kFoldedRef;
  });
  git::ReplaceRefs(repository, refs);
  Strings nodes;
  for (const fs::path ref : refs) nodes.push_back("#" + ref.parent_path().filename().string());
  return nodes;
}

}  // namespace bottega::campaign
