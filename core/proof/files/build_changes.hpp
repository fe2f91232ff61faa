// One file may say both what the code needs and how it is tested. This takes a change to such a
// file apart. Nothing here does I/O.
#pragma once

#include "core/git/changes.hpp"
#include "core/proof/files/words.hpp"

namespace bottega::proof {

/// The source files that the work adds and removes.
struct SourceChanges {
  Strings added;
  Strings removed;
};

/// The base's text, with only those of the work's `hunks` that change a dependency, or name one of
/// `sources`.
std::string WithBuildChanges(const Versions& text, const std::vector<git::Hunk>& hunks,
                             const SourceChanges& sources);

/// `text` with the new names of the files and folders that moved. `moves` gives each new path's old
/// one.
std::string WithNewNames(std::string text, const std::map<std::string, std::string>& moves);

/// WithBuildChanges for a JSON object, by its keys. Nothing unless both versions are objects.
std::optional<std::string> WithBuildKeys(const Versions& text);

}  // namespace bottega::proof
