// What each role is told and may do.
#pragma once

#include "core/runner/briefing.hpp"
#include "core/task/session.hpp"

namespace bottega::task {

/// The narrowest that the role can work with.
sdk::Permissions PermissionsOf(const std::string& role, const Paths& paths,
                               const fs::path& run_dir);

struct Turn {
  std::string role;
  Strings signals;
  std::string remark;  ///< For this one dispatch.
};

Assignment AssignmentFor(Session& session, const Turn& turn, const fs::path& run_dir);

}  // namespace bottega::task
