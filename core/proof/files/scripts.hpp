// Which files a command line runs or reads, as far as its words tell. Nothing here does I/O.
#pragma once

#include <functional>
#include <set>

#include "core/git/git.hpp"

namespace bottega::proof {

/// All paths start at the repository's top. They need not exist.
struct CommandFiles {
  std::set<std::string> scripts;    ///< It runs these.
  std::set<std::string> arguments;  ///< A script that it runs names these.
  std::set<std::string> names;      ///< The last part of every word, wherever that leads.

  /// Also for a script whose folder a variable hides.
  bool MayRun(const std::string& path) const;
};

/// Gives a file's text, or nothing if there is no such file.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

FileReader ReaderOf(const git::Git& git, const std::string& tree);

/// The scripts that the line itself runs, in `folder`.
Strings ScriptsIn(std::string_view line, const std::string& folder);

/// Follows `line` through shell scripts, makefiles and the scripts of a package.json, also those of
/// the packages around `paths`.
CommandFiles FilesBehind(std::string_view line, const std::string& folder, const Strings& paths,
                         const FileReader& read);
/// FilesBehind for a setup command, which runs each package's install scripts.
CommandFiles FilesBehindSetup(std::string_view line, const std::string& folder,
                              const Strings& paths, const FileReader& read);

}  // namespace bottega::proof
