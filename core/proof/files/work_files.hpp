// The files that a piece of work changes, by kind.
#pragma once

#include "core/git/changes.hpp"
#include "core/proof/files/kinds.hpp"
#include "core/proof/files/words.hpp"
#include "core/proof/proof.hpp"
#include "core/results/report.hpp"
#include "core/system/lazy.hpp"

namespace bottega::proof {

struct WorkFile : git::Change {
  Kind kind = Kind::kCode;
  /// A source file with inline tests may do both.
  bool changes_code = false;
  bool changes_tests = false;
  bool may_steer = false;  ///< The file counts as code, but could be test configuration.

  bool is_new() const { return !before.exists(); }
};

class WorkFiles {
 public:
  /// A file in which `report` has tests is a test, if its name begins like one.
  explicit WorkFiles(const FloorInput& input, const results::Report& report = {});

  const std::vector<WorkFile>& all() const { return files_; }
  /// Null when the work does not change that file.
  const WorkFile* Find(const std::string& path) const;
  Strings PathsWhere(const std::function<bool(const WorkFile&)>& holds) const;
  /// The files that are, or may be, test configuration. bottega.json is never among them.
  Strings Configuration() const;
  /// The old and new test code of each file whose tests change.
  const std::map<std::string, Versions>& TestTexts() const;
  /// The changed file that has the test, before or after the work. Empty if none has.
  std::string FileOf(const results::Report& report, const results::Test& test) const;

  /// A hash of these files as the work has them.
  std::string MarkOf(const Strings& paths) const;

 private:
  const FloorInput& input_;
  std::vector<WorkFile> files_;
  Lazy<std::map<std::string, Versions>> texts_;
};

/// All of a test file; of a source file, its inline tests.
std::string TestPartOf(Kind kind, const std::string& path, const std::string& text);

}  // namespace bottega::proof
