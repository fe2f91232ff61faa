#include "core/dispatch/freeing.hpp"

#include "core/dispatch/ignored_files.hpp"
#include "core/dispatch/salvage.hpp"
#include "core/git/inner.hpp"
#include "core/git/worktree.hpp"
#include "core/system/disk_space.hpp"

namespace bottega {
namespace {

Strings DispensableProducts(Workspace& workspace) {
  Strings products = SortIgnoredFiles(workspace).products;
  std::ranges::copy(ProductsAmongLeftovers(workspace), std::back_inserter(products));
  if (products.empty()) return products;
  Strings precious = git::IgnoredRepositoriesWithWork(workspace.git());
  for (std::string& repository : precious) repository += '/';
  std::ranges::copy(EditedIncludedFiles(workspace), std::back_inserter(precious));
  std::erase_if(products, [&](const std::string& product) {
    return std::ranges::any_of(precious, [&](const std::string& path) {
      return path == product || (product.ends_with('/') && path.starts_with(product));
    });
  });
  // Were a .gitignore to go first, a kill would leave the files that it hid to pass for work.
  std::ranges::partition(products,
                         [](const fs::path& path) { return path.filename() != ".gitignore"; });
  return products;
}

/// A folder is moved away first, since setup could take one that a kill left half deleted for
/// whole.
void RemoveProduct(const fs::path& worktree, const fs::path& path) {
  const fs::path aside = git::PlaceForRemoving(worktree);
  RemoveTree(aside);
  std::error_code cannot_move;
  fs::rename(worktree / path, aside, cannot_move);
  RemoveTree(cannot_move ? worktree / path : aside);
  std::error_code holds_more;
  fs::path folder = path.parent_path();
  while (!folder.empty() && fs::remove(worktree / folder, holds_more))
    folder = folder.parent_path();
}

}  // namespace

std::int64_t GiveUpProducts(Workspace& workspace) {
  const Strings products = DispensableProducts(workspace);
  if (products.empty()) return 0;
  workspace.SetNeedsSetup(true);
  std::int64_t freed = 0;
  for (std::string path : products) {
    if (path.ends_with('/')) path.pop_back();
    freed += SpaceHeldBy(workspace.path() / path);
    RemoveProduct(workspace.path(), path);
  }
  workspace.Refresh();
  return freed;
}

}  // namespace bottega
