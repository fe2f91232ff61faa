// Workspaces: projects whose packages share one lock file, and each have tests of their own.
#pragma once

#include "core/config/project_files.hpp"

namespace bottega {

/// Whether the npm, pnpm, yarn, bun or uv workspace at `top` lists `folder`. `manifest` is the file
/// that each of its packages has.
bool IsWorkspaceMember(const ProjectFiles& files, const fs::path& top, const fs::path& folder,
                       const std::string& manifest);

/// How to tell that a workspace's own test script runs its packages' tests.
struct WorkspaceRunners {
  Strings delegating;  ///< Words with which a script runs the packages' scripts.
  Strings searching;   ///< Commands that, given no path, look for tests in every folder.
};

/// The folders whose "test" script must run to cover the package at `top` and its workspace. They
/// start at `top`, which is ".".
Strings FoldersWithTestScripts(const ProjectFiles& files, const fs::path& top,
                               const WorkspaceRunners& runners);

/// The folders to test in a Go module: itself, and each module inside it that has tests.
Strings GoModulesToTest(const ProjectFiles& files, const fs::path& top);

}  // namespace bottega
