// Whose settings apply: the base branch's, and not those of whatever the user has checked out.
#pragma once

#include "core/config/edited_files.hpp"
#include "core/config/settings.hpp"
#include "core/dispatch/tree_files.hpp"
#include "core/git/repository.hpp"

namespace bottega {

/// The files of `commit` on `branch`, with each edit of a bottega.json that is committed on the
/// local branch of that name and not yet pushed.
class BaseFiles {
 public:
  BaseFiles(const git::Git& git, const std::string& branch, const std::string& commit);
  BaseFiles(const BaseFiles&) = delete;
  BaseFiles& operator=(const BaseFiles&) = delete;

  const ProjectFiles& files() const { return merged_; }

 private:
  /// The local branch, and the last commit that it shares with the remote's.
  struct Unpushed {
    std::string fork;
    std::string tip;
  };
  static Unpushed UnpushedOn(const git::Git& git, const std::string& branch);

  Unpushed unpushed_;
  FilesInTree base_;
  FilesInTree fork_;
  FilesInTree local_;
  EditedFiles merged_;
};

/// The settings of `folder` on the branch `base` as last fetched, with the edits that the user's
/// checkout has and `base` lacks. An empty `base` is the usual one. Where there is no such branch,
/// they are the checkout's.
Settings SettingsForAgents(const git::Repository& repository, const std::string& base,
                           const std::string& folder);

/// An unreachable remote or a wrong name is not reported here, but when work is cut from the base.
void FetchBaseIfInReach(const git::Repository& repository, const std::string& base);

}  // namespace bottega
