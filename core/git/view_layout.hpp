// What opening a view and closing it agree on.
#pragma once

#include <array>

#include <boost/describe/class.hpp>

#include "core/system/files.hpp"

namespace bottega::git {

/// Where a view is put together, and where it is taken apart: it comes and goes in one step.
inline constexpr const char* kViewDraft = "bottega-view-draft";

/// The state of a merge that is under way.
inline constexpr std::array kMergeFiles{"MERGE_HEAD", "MERGE_MODE", "MERGE_MSG"};

/// The second half of a split index.
inline constexpr std::string_view kSharedIndex = "sharedindex.";

/// What a view began with.
struct ViewStart {
  static constexpr int kVersion = 1;
  static constexpr const char* kFile = "bottega-start.json";
  std::string branch;
  std::string commit;
  bool may_commit = false;
};
BOOST_DESCRIBE_STRUCT(ViewStart, (), (branch, commit, may_commit))

}  // namespace bottega::git
