// One version of a repository's files, from which settings are read and a test command is guessed.
#pragma once

#include <map>
#include <set>

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega {

/// Paths start at the repository's top, which is the empty path. One thread may use it at a time.
class ProjectFiles {
 public:
  /// A folder's name ends in a slash.
  using Names = std::set<std::string>;

  virtual ~ProjectFiles() = default;

  /// The bytes of a file that is there.
  virtual std::string Read(const fs::path& file) const = 0;
  /// What a message calls `file`.
  virtual std::string Describe(const fs::path& file) const = 0;

  /// Empty for a folder that is not there.
  const Names& NamesIn(const fs::path& folder) const;
  bool HasFile(const fs::path& file) const;
  /// With "\n" for every line end. Empty for a file that is not there.
  std::string TextOf(const fs::path& file) const;
  /// The files that fit `glob`, which starts at `folder` as they do. A wildcard enters no hidden
  /// folder, and none that holds other people's code or test data.
  Strings Find(const fs::path& folder, const std::string& glob) const;

 private:
  virtual Names List(const fs::path& folder) const = 0;

  mutable std::map<fs::path, Names> listed_;
};

class FilesOnDisk : public ProjectFiles {
 public:
  explicit FilesOnDisk(fs::path checkout) : checkout_(std::move(checkout)) {}

  std::string Read(const fs::path& file) const override { return ReadBytes(checkout_ / file); }
  std::string Describe(const fs::path& file) const override { return checkout_ / file; }

 private:
  Names List(const fs::path& folder) const override;

  fs::path checkout_;
};

/// From `folder` up to the top.
std::vector<fs::path> FoldersUpFrom(const fs::path& folder);

}  // namespace bottega
