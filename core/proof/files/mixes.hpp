// Trees that mix the work with the base.
#pragma once

#include "core/proof/files/work_files.hpp"

namespace bottega::proof {

/// What a mix takes from the base. All else is the work's.
struct FromBase {
  Strings tests;          ///< Files, or the inline tests of source files.
  Strings configuration;  ///< But for the changes that the work's code needs in order to build.
};

class Mixes {
 public:
  Mixes(const Trial& trial, const WorkFiles& files) : trial_(trial), files_(files) {}

  /// The files among `configuration` that a mix would not leave as the work has them.
  Strings ThoseThatGoBack(const Strings& configuration) const;
  /// Whether that test file is one end of an unchanged move, and the code beside it has gone too.
  bool MovesWithItsCode(const WorkFile& file) const;
  std::string WorkWith(const FromBase& from_base) const;
  /// The work's tests and test configuration, with the code of `commit`.
  std::string WithCodeOf(const std::string& commit) const;

 private:
  /// The file as the base has it, with the work's changes to dependencies and to source lists.
  const git::Entry& AsBaseTests(const WorkFile& file) const;
  git::Entry WithoutChangesToTesting(const WorkFile& file) const;
  bool IsInNewOrRemovedPackage(const WorkFile& file) const;
  /// Each new path, and its old one.
  const std::map<std::string, std::string>& Moves() const;
  std::map<std::string, std::string> MovesOfCode() const;
  /// The base's entry for this file, or for the one that was moved to become it.
  git::Entry FormerOf(const WorkFile& file) const;
  std::string SplicedEntry(const WorkFile& file, std::string_view code_from,
                           const git::Entry& tests_from) const;
  std::string TreeWith(const std::string& start, const Strings& entries) const;

  const Trial& trial_;
  const WorkFiles& files_;
  Lazy<std::map<std::string, std::string>> moves_;
  mutable std::map<std::string, git::Entry> as_base_tests_;
};

}  // namespace bottega::proof
