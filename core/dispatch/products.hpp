// The evidence that a tool made an untracked file or folder, and can make it again.
//
// A place is a path from the top of a worktree. That of a folder ends in a slash.
#pragma once

#include "core/dispatch/workspace.hpp"

namespace bottega {

using Stamps = std::map<std::string, std::string>;

std::string WithoutLastSlash(std::string place);
/// Whether `path` is `place`, or lies in it.
bool IsInPlace(const std::string& path, const std::string& place);
bool HoldsAny(const std::string& place, const Strings& paths);
/// The outermost places that hold nothing tracked, whether or not they are ignored.
Strings UntrackedPlaces(const git::Git& worktree);

// These four go by profiles/build-products.json.
/// Whether only tools use the name of `path`, or that of a folder above it.
bool HasNameOfProduct(const std::string& path);
bool HasMarkerOfTool(const fs::path& folder);
/// People use these names too, so they count only for a folder that setup or the suite filled.
bool HasNameOfBuildFolder(const std::string& folder);
bool HasNameOfDependencies(const std::string& folder);

/// What tells a later change of a place from the state that it has now.
std::string StampOf(const fs::path& worktree, const std::string& place);
/// Whether setup made the file at `path`, and nobody has changed it since.
bool IsAsSetupLeftIt(const Workspace& workspace, const std::string& path);
/// Whether all that `folder` holds is a tool's, whoever ran that tool. An ignore rule must match
/// the folder itself.
bool IsFolderOfTool(const Workspace& workspace, const std::string& folder);
/// Whether a place that setup made holds a file that someone has since added or changed.
bool HoldsWork(const Workspace& workspace, const std::string& place);

}  // namespace bottega
