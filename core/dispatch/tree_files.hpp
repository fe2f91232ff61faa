#pragma once

#include "core/config/project_files.hpp"
#include "core/git/changes.hpp"

namespace bottega {

/// The files of a git tree or commit, without its links and submodules. Where libgit2 can read the
/// repository, no process is started.
class FilesInTree : public ProjectFiles {
 public:
  /// `name` is what messages call it, such as a branch. With no `tree` there are no files.
  FilesInTree(git::Git git, std::string tree, std::string name)
      : git_(std::move(git)), tree_(std::move(tree)), name_(std::move(name)) {}

  std::string Read(const fs::path& file) const override;
  std::string Describe(const fs::path& file) const override { return name_ + ":" + file.string(); }

 private:
  using Entries = std::map<std::string, git::Entry>;

  Names List(const fs::path& folder) const override;
  const Entries& EntriesIn(const fs::path& folder) const;
  void ListAllWithGit() const;

  git::Git git_;
  std::string tree_;
  std::string name_;
  mutable std::map<fs::path, Entries> folders_;
};

}  // namespace bottega
