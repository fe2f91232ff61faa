// Where a job may write. Mounts, Landlock and launchers all carry this one policy.
#pragma once

#include <string>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>

#include "core/system/files.hpp"

namespace bottega {

/// kReadIfPossible is for a path inside a writable folder in which the job must be able to make
/// files. Mounts protect such a path, and Landlock cannot.
BOOST_DEFINE_ENUM_CLASS(Access, kRead, kReadIfPossible, kWrite)

/// A rule covers all that is below its path. The innermost rule decides, and a path that no rule
/// covers is read-only.
struct PathRule {
  std::string path;  ///< Without links. One that is gone is passed over.
  Access access = Access::kRead;
  bool operator==(const PathRule&) const = default;
};
BOOST_DESCRIBE_STRUCT(PathRule, (), (path, access))

using PathRules = std::vector<PathRule>;

/// Adds a rule for the file or folder that `path` leads to, if there is one.
void AddRule(PathRules& rules, const fs::path& path, Access access);

/// Each folder before what it holds. Of several rules for one path, the last one stays.
PathRules OutermostFirst(const PathRules& rules);

/// The same, without the rules that would change nothing.
PathRules Needed(const PathRules& rules);

bool AllowsWriting(const PathRules& rules, const fs::path& path);

/// Whether a rule keeps something below `folder` read-only, whatever the mechanism.
bool HoldsProtectedPath(const PathRules& rules, const fs::path& folder);

}  // namespace bottega
