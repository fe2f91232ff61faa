#include "history.hpp"

namespace bottega::local {
namespace {

/// For each row of a commit and its tree: whether merging `head` into it would change nothing.
std::vector<bool> HoldTheWork(const Git& git, const std::vector<sdk::Strings>& rows,
                              const std::string& head) {
  sdk::Strings commits;
  for (const sdk::Strings& row : rows) commits.push_back(row.at(0));
  std::vector<bool> holds;
  for (const MergedTree& tree : git.MergeIntoEach(commits, head)) {
    holds.push_back(tree == rows.at(holds.size()).at(1));
  }
  return holds;
}

}  // namespace

std::string FindMerge(const Git& git, const std::string& head, const std::string& base) {
  sdk::Variables first_parents;  // Of the commits that descend from the head.
  const sdk::Strings range{"--ancestry-path", head + ".." + base};
  for (const sdk::Strings& row : git.List("%H %P", range)) {
    first_parents[row.at(0)] = row.at(1);
  }
  std::string oldest;
  std::string commit = base;
  for (; first_parents.contains(commit); commit = first_parents[commit]) oldest = commit;
  return commit == head ? head : oldest;
}

std::string FindCopy(const Git& git, const std::string& head, const std::string& base,
                     const std::string& searched_to) {
  sdk::Strings range{"--first-parent", "--reverse", "--ignore-missing", base, "^" + head};
  if (!searched_to.empty()) range.push_back("^" + searched_to);
  const std::vector<sdk::Strings> rows = git.List("%H %T %P", range);
  const std::vector<bool> holds = HoldTheWork(git, rows, head);
  if (std::ranges::count(holds, true) == 0) return {};
  // The commit before must lack the work. Otherwise any commit would land a change that is empty.
  const sdk::Strings& first = rows.front();
  bool held = holds.front() && first.size() > 2 &&
              HoldTheWork(git, git.List("%H %T", {"-1", first[2]}), head).at(0);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (holds[index] && !held) return rows[index].front();
    held = holds[index];
  }
  return {};
}

}  // namespace bottega::local
