// The text of each changed file that is in a language which bottega can parse.
#pragma once

#include "core/proof/files/work_files.hpp"
#include "core/source/language.hpp"

namespace bottega::proof {

struct ChangedSource {
  const WorkFile* file = nullptr;
  const source::Language* language = nullptr;
  Versions text;  ///< Empty on a side that lacks the file.
};

/// A file of code or tests that no check could look into.
struct UnreadFile {
  const WorkFile* file = nullptr;
  std::string reason;  ///< As in "the file is over 1 MiB".
};

/// Leaves out documents, test configuration, and files that were moved without a change.
struct ChangedSources {
  std::vector<ChangedSource> read;
  std::vector<UnreadFile> unread;
};

ChangedSources ReadChangedSources(const FloorInput& input, const WorkFiles& files);

/// Whether the project did not write the file by hand: a tool made it, or it is another project's.
/// A banner that says so does not count if the change adds it to an old file.
bool IsGeneratedOrVendored(const std::string& path, const Versions& text = {});

}  // namespace bottega::proof
