// Builds trees ("mixes") that take some files from the change and others from the base branch.
#pragma once

#include "core/proof/files/work_files.hpp"

namespace bottega::proof {

/// What a mix takes from the base branch. Everything else comes from the change.
struct FromBase {
  Strings tests;          ///< Files, or the inline tests of source files.
  Strings configuration;  ///< Except for edits that the changed code needs in order to build.
};

class Mixes {
 public:
  Mixes(const FloorInput& input, const WorkFiles& files) : input_(input), files_(files) {}

  /// The files among `configuration` that a mix would revert, wholly or in part.
  Strings ThoseThatGoBack(const Strings& configuration) const;
  /// Whether the test file was moved unchanged, and code has also left its old folder.
  bool MovesWithItsCode(const WorkFile& file) const;
  std::string WorkWith(const FromBase& from_base) const;
  /// The work's tests and test configuration, with the code of `commit`.
  std::string WithCodeOf(const std::string& commit) const;

 private:
  /// The file as the base has it, with the work's changes to dependencies and to source lists.
  const git::Entry& AsBaseTests(const WorkFile& file) const;
  git::Entry WithoutChangesToTesting(const WorkFile& file) const;
  bool IsInNewOrRemovedPackage(const WorkFile& file) const;
  /// Maps each moved file's new path to its old one.
  const std::map<std::string, std::string>& Moves() const;
  std::map<std::string, std::string> MovesOfCode() const;
  /// The base's entry for this file, or for the one that was moved to become it.
  git::Entry FormerOf(const WorkFile& file) const;
  std::string SplicedEntry(const WorkFile& file, std::string_view code_from,
                           const git::Entry& tests_from) const;

  const FloorInput& input_;
  const WorkFiles& files_;
  Lazy<std::map<std::string, std::string>> moves_;
  mutable std::map<std::string, git::Entry> as_base_tests_;
};

}  // namespace bottega::proof
