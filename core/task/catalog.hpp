#pragma once

#include "core/git/repository.hpp"
#include "core/host/context.hpp"
#include "core/task/view.hpp"

namespace bottega::task {

/// The tasks of one repository.
class Catalog {
 public:
  Catalog(Context& context, const git::Repository& repository);

  /// An exact id wins; otherwise any part that only one id has.
  fs::path Find(const std::string& name) const;

  /// The task in whose worktree `folder` lies, if any.
  std::optional<fs::path> Around(const fs::path& folder) const;

  const fs::path& directory() const { return directory_; }
  /// Oldest first.
  std::vector<fs::path> Directories() const;
  /// One task that cannot be read is reported, and hides no other.
  std::vector<Summary> List() const;

  /// Makes the directory of a new task, named `id` with "-2" and so on if that is taken.
  fs::path Claim(const std::string& id);

 private:
  Context& context_;
  const git::Repository& repository_;
  fs::path directory_;
};

}  // namespace bottega::task
