#pragma once

#include <optional>
#include <string>

#include "core/system/error.hpp"
#include "core/system/files.hpp"
#include "core/system/process.hpp"

namespace bottega::git {

struct Options {
  std::string input;
  Environment variables;  ///< Added to bottega's own.
  double timeout_seconds = 0;
  bool interruptible = false;  ///< For the slow ones: network, hooks, checkouts.
  Sink on_output;
};

/// Runs the `git` program in one directory.
class Git {
 public:
  explicit Git(fs::path directory) : directory_(std::move(directory)) {}

  const fs::path& directory() const { return directory_; }

  Completed Attempt(const Strings& args, const Options& options = {}) const;
  /// The output without its last line feed. Throws with git's own words on failure.
  std::string Run(const Strings& args, const Options& options = {}) const;
  /// The same, or nothing on failure: for questions whose answer may be "no".
  std::optional<std::string> Ask(const Strings& args) const;

  /// The commit that `revision` names, if any.
  std::optional<std::string> FindCommit(const std::string& revision) const;
  std::string TreeOf(const std::string& commit) const;
  bool IsAncestor(const std::string& ancestor, const std::string& descendant) const;
  /// How many commits `tip` has that `other` lacks.
  int CountAhead(const std::string& tip, const std::string& other) const;
  std::optional<std::string> ConfigValue(const std::string& key) const;

 private:
  fs::path directory_;
};

/// What a failed git said, with any password in a URL left out.
std::string ComplaintOf(const Completed& completed);

/// Drops the variables with which a git hook or alias that runs bottega would point every git
/// command at its own repository.
void ForgetInheritedRepository();

/// The first 12 digits, for messages.
std::string Abbreviated(const std::string& id);

}  // namespace bottega::git
