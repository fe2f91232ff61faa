// The places outside its worktree in which a job's tools need to write: profiles/writable.json.
#pragma once

#include <map>

#include <boost/describe/class.hpp>

#include "core/system/environment.hpp"
#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega {

/// Each path is absolute, or starts with "~" or "$VARIABLE". A folder's ends in a slash.
struct ToolFolderTable {
  Environment defaults;  ///< Of variables that are not set.
  Strings temporary;
  Strings cache_variables;     ///< Globs for the names of variables that hold a cache's path.
  Strings files_of_variables;  ///< Tools' settings, in lines of NAME=value. The environment wins.
  Strings caches;
  std::map<std::string, Strings> caches_of_programs;  ///< For each program that is on PATH.
  /// Never made: a tool may act otherwise once such a folder exists, as ccache does.
  Strings caches_if_present;
  Strings settings_in_caches;
};
BOOST_DESCRIBE_STRUCT(ToolFolderTable, (),
                      (defaults, temporary, cache_variables, files_of_variables, caches,
                       caches_of_programs, caches_if_present, settings_in_caches))

/// Absolute paths, which need not exist.
struct ToolFolders {
  Strings temporary;
  Strings caches_to_make;  ///< A confined job could not make them itself.
  Strings refillable;      ///< Those of them that hold no tool, and so may start empty.
  Strings caches_if_present;
  Strings settings_in_caches;
};

ToolFolders ToolFoldersIn(const ToolFolderTable& table, Environment environment);

/// As "state.json" and ".npmrc" are. A folder in the place of such a file would break its tool.
bool IsNamedLikeFile(const fs::path& path);

/// Makes each missing folder, or empty file for a path with no final slash, where that is possible.
void MakeIfMissing(const Strings& paths);

}  // namespace bottega
