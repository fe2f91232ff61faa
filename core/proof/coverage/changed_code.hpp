// Which statements and functions a change adds. Nothing here does I/O.
#pragma once

#include "core/proof/files/changed_sources.hpp"
#include "core/source/instrument.hpp"

namespace bottega::proof {

struct ChangedStatement {
  std::size_t index = 0;  ///< Into the file's outline.
  bool is_moved = false;  ///< The change removes the same statement elsewhere.
  std::size_t probe = 0;  ///< The number of its probe, which is unique in the change.
};

struct CodeFile : source::SourceFile {
  std::string blob;
  std::vector<ChangedStatement> changed;   ///< Only those that can take a probe.
  std::vector<std::size_t> new_functions;  ///< Indices into the outline.

  const source::Statement& StatementOf(const ChangedStatement& one) const {
    return outline.statements.at(one.index);
  }
};

struct ChangedCode {
  std::vector<CodeFile> files;  ///< Each has a changed statement.
  /// The reason for each file with changed code that cannot take probes.
  std::map<std::string, std::string> not_measured;
  /// The reason for each file with changed code that no test has to run.
  std::map<std::string, std::string> exempt;
  std::size_t next_probe = source::kMutantProbe + 1;
};

ChangedCode FindChangedCode(const ChangedSources& sources, const Settings& settings);

/// The first line of the code, short enough for a message.
std::string ExcerptOf(std::string_view code);

}  // namespace bottega::proof
