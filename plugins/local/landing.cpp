#include "landing.hpp"

namespace bottega::local {
namespace {

struct NewCommit {
  std::string tree;
  sdk::Strings parents;
  std::string message;
  sdk::Variables author;  ///< As git's variables. Empty for the user.
  bool is_signed = false;
};

struct OldCommit {
  std::string id;
  std::string parent;
  NewCommit content;
};

std::string Write(const Git& git, const NewCommit& commit) {
  sdk::Strings argv{"-c", "i18n.commitEncoding=UTF-8", "commit-tree", commit.tree};
  for (const std::string& parent : commit.parents) sdk::Append(argv, {"-p", parent});
  if (commit.is_signed) argv.emplace_back("--gpg-sign");
  return git.Run({.argv = argv, .env = commit.author, .input = commit.message});
}

/// commit-tree does not read this setting itself.
bool SignsCommits(const Git& git) {
  return git.Run({{"config", "--type=bool", "--default=false", "--get", "commit.gpgsign"}}) ==
         "true";
}

/// Those that `git rebase` would pick, oldest first.
std::vector<OldCommit> CommitsToReplay(const Git& git, const std::string& base,
                                       const std::string& head) {
  constexpr std::size_t kFields = 8;  // The first takes the line feed between commits.
  const sdk::Strings fields =
      Split(git.Run({{"rev-list", "--no-commit-header", "--encoding=UTF-8", "--date=raw",
                      "--format=%x00%H%x00%P%x00%T%x00%an%x00%ae%x00%ad%x00%B%x00", "--reverse",
                      "--topo-order", "--no-merges", "--cherry-pick", "--right-only",
                      base + "..." + head, "--"}}),
            '\0');
  std::vector<OldCommit> commits;
  for (std::size_t at = 0; at + kFields <= fields.size(); at += kFields) {
    commits.push_back({.id = fields[at + 1],
                       .parent = fields[at + 2],
                       .content = {.tree = fields[at + 3],
                                   .message = fields[at + 7],
                                   .author = {{"GIT_AUTHOR_NAME", fields[at + 4]},
                                              {"GIT_AUTHOR_EMAIL", fields[at + 5]},
                                              {"GIT_AUTHOR_DATE", "@" + fields[at + 6]}}}});
  }
  return commits;
}

/// Gives the new tip. Empty when a commit conflicts, or when they do not add up to `merged_tree`,
/// as happens when a merge commit on the branch holds work of its own.
std::string Rebase(const Git& git, const std::string& base, const std::string& head,
                   const std::string& merged_tree) {
  const bool is_signed = SignsCommits(git);
  std::string tip = base;
  std::string tree = base + "^{tree}";
  for (auto& [id, parent, content] : CommitsToReplay(git, base, head)) {
    if (parent == tip) {
      tip = id;
    } else {
      if (parent.empty()) return {};
      // Git 2.39 cannot be told a merge base, but finds the right one for a sibling of the commit.
      const MergedTree picked = git.Merge(Write(git, {tree, {parent}, "sibling"}), id);
      if (!picked) return {};
      content = {*picked, {tip}, content.message, content.author, is_signed};
      tip = Write(git, content);
    }
    tree = content.tree;
  }
  return tree == merged_tree ? tip : "";
}

std::string MessageFor(const sdk::Pull& pull, const sdk::MergePull& request) {
  const std::string number = "#" + std::to_string(pull.number);
  const std::string own_title = request.method == sdk::MergeMethod::kSquash
                                    ? pull.title + " (" + number + ")"
                                    : "Merge pull request " + number + " from " + pull.head;
  std::string message = request.title.empty() ? own_title : request.title;
  if (!request.message.empty()) message += "\n\n" + request.message;
  return message.ends_with('\n') ? message : message + '\n';
}

}  // namespace

std::string MakeLanding(const Git& git, const sdk::Pull& pull, const std::string& base,
                        const sdk::MergePull& request) {
  const MergedTree tree = git.Merge(base, pull.head_commit);
  if (!tree) {
    throw sdk::Error(BOTTEGA_CONFLICT, pull.head + " conflicts with " + pull.base,
                     "merge " + pull.base + " into it, then run the command again");
  }
  if (request.method == sdk::MergeMethod::kRebase) {
    std::string tip = Rebase(git, base, pull.head_commit, *tree);
    if (!tip.empty()) return tip;
    throw sdk::Error(BOTTEGA_CONFLICT,
                     "the commits of " + pull.head + " cannot be replayed on " + pull.base,
                     "squash or merge it instead");
  }
  sdk::Strings parents{base};
  if (request.method == sdk::MergeMethod::kMerge) parents.push_back(pull.head_commit);
  return Write(git, {*tree, parents, MessageFor(pull, request), {}, SignsCommits(git)});
}

}  // namespace bottega::local
