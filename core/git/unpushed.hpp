#pragma once

#include "core/git/git.hpp"

namespace bottega::git {

/// What pushing a commit would publish.
struct Unpushed {
  Strings range;     ///< As rev-list takes it.
  Strings commits;   ///< Newest first.
  Strings boundary;  ///< Their parents that are not among them.
};

/// The commits up to `tip` that no remote-tracking branch has, and none of `known` either.
Unpushed UnpushedUpTo(const Git& git, const std::string& tip, const Strings& known = {});

struct CommitMessage {
  std::string commit;
  std::string text;
};

/// `range` is as rev-list takes it.
std::vector<CommitMessage> MessagesIn(const Git& git, const Strings& range);

}  // namespace bottega::git
