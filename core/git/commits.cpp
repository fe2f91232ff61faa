#include "core/git/commits.hpp"

#include "core/git/changes.hpp"

namespace bottega::git {

TreeBuilder::TreeBuilder(const Git& git, const std::string& start)
    : git_(git), variables_{{"GIT_INDEX_FILE", directory_.path() / "index"}} {
  git_.Run({"read-tree", "--no-sparse-checkout", start}, {.variables = variables_});
}

void TreeBuilder::TakeFromDisk(const Strings& paths) const {
  git_.Run({"update-index", "--add", "--remove", "--replace", "-z", "--stdin"},
           {.input = NulTerminated(paths), .variables = variables_});
}

void TreeBuilder::Take(const Strings& entries) const {
  git_.Run({"update-index", "-z", "--index-info"},
           {.input = NulTerminated(entries), .variables = variables_});
}

std::string TreeBuilder::Write() const {
  return git_.Run({"write-tree"}, {.variables = variables_});
}

std::string SignedOff(const Git& git, const std::string& message) {
  if (!git.rules().signs_off) return message;
  const std::string identity = git.Run({"var", "GIT_COMMITTER_IDENT"});
  const std::string trailer = "Signed-off-by: " + identity.substr(0, identity.rfind('>') + 1);
  return git.Run({"interpret-trailers", "--no-divider", "--trailer", trailer},
                 {.input = std::string(TrimEnd(message)) + "\n"}) +
         "\n";
}

std::string CommitTree(const Git& git, const std::string& tree, const Strings& parents,
                       const std::string& message, const Environment& author) {
  Strings args{"commit-tree", tree};
  for (const std::string& parent : parents) args.insert(args.end(), {"-p", parent});
  // Unlike `git commit`, `git commit-tree` does not read this setting itself.
  if (git.AskSettings({"config", "--type=bool", "commit.gpgsign"}) == "true")
    args.emplace_back("-S");
  return git.Run(args,
                 {.input = SignedOff(git, message), .variables = author, .interruptible = true});
}

std::optional<std::string> MergedTree(const Git& git, const std::string& ours,
                                      const std::string& theirs) {
  if (!git.MergeBase(ours, theirs)) return std::nullopt;
  return git.Ask({"merge-tree", "--write-tree", "--no-messages", ours, theirs});
}

Strings FilesIn(const Git& git, const std::string& tree, const std::string& folder) {
  return Split(git.Run({"ls-tree", "-z", "--name-only", tree, "--", folder + "/"},
                       {.variables = {{"GIT_LITERAL_PATHSPECS", "1"}}}),
               '\0');
}

std::optional<std::string> FileIn(const Git& git, const std::string& tree,
                                  const std::string& path) {
  if (auto bytes = BlobInProcess(git, tree + ":" + path)) return bytes;
  Completed read = git.Attempt({"cat-file", "blob", tree + ":" + path});
  return read.ok() ? std::optional(std::move(read.out)) : std::nullopt;
}

bool IsExecutableIn(const Git& git, const std::string& tree, const std::string& path) {
  return git.Run({"ls-tree", tree, "--", path}, {.variables = {{"GIT_LITERAL_PATHSPECS", "1"}}})
      .starts_with("100755");
}

}  // namespace bottega::git
