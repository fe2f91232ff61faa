// Writes probes and mutants into source text. A probe makes an entry, named by its number, in a
// folder when it runs. Nothing here does I/O.
#pragma once

#include "core/source/outline.hpp"

namespace bottega::source {

struct SourceFile {
  std::string path;
  const Language* language = nullptr;
  std::string text;
  Outline outline;
};

struct Probe {
  std::size_t statement = 0;  ///< An index into the outline.
  std::size_t number = 0;
};

/// The number of the probe that shows whether a mutant ran.
inline constexpr std::size_t kMutantProbe = 0;

std::string WithProbes(const SourceFile& file, const std::vector<Probe>& probes,
                       const fs::path& folder);

/// WithMutation and WithEmptyBody also add the probe kMutantProbe.
std::string WithMutation(const SourceFile& file, const Statement& statement,
                         const Mutation& mutation, const fs::path& folder);
std::string WithEmptyBody(const SourceFile& file, const Function& function, const EmptyBody& body,
                          const fs::path& folder);

}  // namespace bottega::source
