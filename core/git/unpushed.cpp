#include "core/git/unpushed.hpp"

namespace bottega::git {

Unpushed UnpushedUpTo(const Git& git, const std::string& tip, const Strings& known) {
  Strings args{"rev-list", "--boundary", tip, "--not", "--remotes"};
  args.insert(args.end(), known.begin(), known.end());
  args.emplace_back("--");
  Unpushed unpushed;
  for (const std::string& line : Split(git.Run(args), '\n')) {
    if (line.starts_with('-')) {
      unpushed.boundary.push_back(line.substr(1));
    } else {
      unpushed.commits.push_back(line);
    }
  }
  if (unpushed.commits.empty()) return unpushed;
  unpushed.range = {*git.FindCommit(tip)};
  for (const std::string& commit : unpushed.boundary) unpushed.range.push_back("^" + commit);
  return unpushed;
}

std::vector<CommitMessage> MessagesIn(const Git& git, const Strings& range) {
  Strings args{"log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H %B"};
  args.insert(args.end(), range.begin(), range.end());
  args.emplace_back("--");
  std::vector<CommitMessage> messages;
  for (const std::string& record : Split(git.Run(args), '\0')) {
    const std::size_t space = record.find(' ');
    messages.push_back({record.substr(0, space), record.substr(space + 1)});
  }
  return messages;
}

}  // namespace bottega::git
