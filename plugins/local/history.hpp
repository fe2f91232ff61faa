// What the remote's history says about a pull request.
#pragma once

#include <bottega/plugin.hpp>

namespace bottega::local {

class History {
 public:
  History(const sdk::Host& host, std::string git_dir) : host_(host), git_dir_(std::move(git_dir)) {}

  /// The branch's commit on the remote, fetched if need be. Empty when there is no such branch.
  std::string Tip(const std::string& url, const std::string& branch) const;

  bool IsAncestor(const std::string& ancestor, const std::string& descendant) const;

  /// Whether `base` holds `head`'s work, by a merge, a squash or a rebase. Commits up to
  /// `searched_to`, if given, are known not to.
  bool HasLanded(const std::string& head, const std::string& base,
                 const std::string& searched_to) const;

 private:
  sdk::RunResult Attempt(const sdk::Strings& args) const;
  std::string Run(const sdk::Strings& args) const;

  const sdk::Host& host_;
  std::string git_dir_;
};

}  // namespace bottega::local
