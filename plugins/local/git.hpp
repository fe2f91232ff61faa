#pragma once

#include <set>

#include <bottega/plugin.hpp>

namespace bottega::local {

/// A tree, or none when the merge conflicts.
using MergedTree = std::optional<std::string>;

/// Git in the clone's object store. It uses no checkout and no index, and moves no ref there.
class Git {
 public:
  Git(sdk::Host host, sdk::Remote remote) : host_(host), remote_(std::move(remote)) {}

  /// `request.argv` is what follows "git". Throws when it runs out of time, naming `address`, or
  /// else the clone's remote: in a partial clone any command may fetch from that.
  sdk::RunResult Attempt(sdk::RunRequest request, const std::string& address = {}) const;
  /// Gives stdout without its last line feed.
  std::string Run(const sdk::RunRequest& request, const std::string& address = {}) const;
  /// The words of each line that `git rev-list` prints in `format`.
  std::vector<sdk::Strings> List(const std::string& format, const sdk::Strings& args) const;

  /// Each branch's commit on the remote; empty when there is no such branch.
  sdk::Strings Tips(const std::string& address, const sdk::Strings& branches) const;
  /// Whether the clone has these commits, and all that they need.
  bool Has(const sdk::Strings& commits);
  /// Fetches them unless the clone has them.
  void Obtain(const std::string& address, const sdk::Strings& commits);

  sdk::RunResult Push(const sdk::Strings& options, const sdk::Strings& refspecs) const;

  bool IsAncestor(const std::string& ancestor, const std::string& descendant) const;
  /// Merges `head` into each of `bases`, in one process.
  std::vector<MergedTree> MergeIntoEach(const sdk::Strings& bases, const std::string& head) const;
  MergedTree Merge(const std::string& base, const std::string& head) const;

 private:
  sdk::Host host_;
  sdk::Remote remote_;
  std::set<std::string> present_;
};

/// What to call the remote when git reads from it.
std::string AddressOf(const sdk::Remote& remote);

/// What git said, on one line.
std::string ComplaintOf(const sdk::RunResult& result);

/// Text after the last separator is a part only if there is any.
sdk::Strings Split(const std::string& text, char separator);

}  // namespace bottega::local
