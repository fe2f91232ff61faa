// Tells the ignored files that may be someone's work from those that a tool can make again.
//
// The evidence is what setup_cmd made in the worktree, and what setup and the suite made in the
// test checkouts. profiles/build-products.json covers tools that only an agent has run.
#pragma once

#include <limits>

#include "core/dispatch/workspace.hpp"

namespace bottega {

/// Paths are from the top of the worktree. Those of folders end in a slash.
struct IgnoredFiles {
  Strings work;          ///< Files that nothing is known to make. Included files are left out.
  Strings products;      ///< Files and folders that a tool made.
  Strings repositories;  ///< Outside the products. They are not looked into.
};

/// Goes by the workspace's last look, and reads only the ignored folders that are no products. It
/// stops once it has found `most` files of work.
IgnoredFiles SortIgnoredFiles(Workspace& workspace,
                              std::size_t most = std::numeric_limits<std::size_t>::max());

/// The leftovers that a tool made, in a project that does not ignore them.
Strings ProductsAmongLeftovers(const Workspace& workspace);

/// The outermost files and folders that hold nothing tracked, whether or not they are ignored.
Strings UntrackedPlaces(const git::Git& worktree);

/// Records that setup made `places`. A file counts as a product only until someone changes it.
void MarkMadeBySetup(Workspace& workspace, const Strings& places);

/// Whether an ignored place is evidence. An empty folder is not, since it may be meant for people
/// to fill, and nor is a place that holds one of the `included` files.
bool IsEvidenceOfProduct(const fs::path& worktree, const std::string& place,
                         const Strings& included);

}  // namespace bottega
