#include "core/git/move.hpp"

#include <set>

#include "core/git/changes.hpp"
#include "core/git/commits.hpp"
#include "core/git/trees.hpp"

namespace bottega::git {
namespace {

struct Applied {
  std::string tree;
  Strings conflicts;
};

/// What `commit` has changed since `bases`, applied to `tree`. Git takes a commit with that tree
/// and those parents to have undone whatever the parents hold and the tree lacks.
Applied ApplyChanges(const Git& git, const std::string& commit, const Strings& bases,
                     const std::string& tree) {
  const std::string ours = SnapshotCommit(git, tree, bases, "The new base");
  const Completed merge = git.Attempt(
      {"merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, commit},
      {.settings = {{"merge.conflictStyle", "merge"}}});
  const Strings fields = Split(merge.out, '\0');
  if (merge.exit_code > 1 || fields.empty())
    throw Failed("git merge-tree failed: " + ComplaintOf(merge), "fix that, then run it again");
  return {fields.front(), {fields.begin() + 1, fields.end()}};
}

/// By their text, whatever their line endings are.
std::multiset<std::string> LinesIn(const Git& git, const std::string& tree,
                                   const std::string& path) {
  std::multiset<std::string> lines;
  for (const std::string& line : Split(FileIn(git, tree, path).value_or(""), '\n'))
    lines.emplace(Trim(line));
  return lines;
}

/// The numbers of the lines that the blob `after` adds to the blob `before`.
std::set<int> LinesAdded(const Git& git, const std::string& before, const std::string& after) {
  const std::string patch =
      git.Run({"diff", "--no-ext-diff", "--no-textconv", "--no-color", "--text", "--minimal",
               "--ignore-all-space", "--unified=0", "--inter-hunk-context=0", before, after, "--"});
  std::set<int> added;
  int number = 0;  // Stays 0 until the first hunk.
  for (const std::string& line : Split(patch, '\n')) {
    if (line.starts_with("@@ ")) number = std::stoi(line.substr(line.find('+')));
    if (number > 0 && line.starts_with('+')) added.insert(number++);
  }
  return added;
}

class Mover {
 public:
  Mover(const Git& git, const Strings& old_bases, const Work& onto)
      : git_(git), old_bases_(old_bases), onto_(onto), bases_(old_bases) {
    bases_.push_back(onto.head);  // The work may have merged a part of the new history already.
  }

  MovedWork Move(const Work& work) const {
    const std::string files = SnapshotCommit(git_, work.tree, {work.head}, "The work");
    const Applied all = ApplyChanges(git_, files, bases_, onto_.tree);
    if (!all.conflicts.empty()) return {{onto_.head, WithoutRemoved(all, work)}, all.conflicts};
    const Applied committed = ApplyChanges(git_, work.head, bases_, git_.TreeOf(onto_.head));
    if (!committed.conflicts.empty()) return {{onto_.head, all.tree}};
    return {{CommitsFor(work.head, committed.tree), all.tree}};
  }

 private:
  /// The work's own commits, made anew so that they end in `tree`.
  std::string CommitsFor(const std::string& head, const std::string& tree) const {
    Strings args{"rev-list", "--reverse", "--topo-order", "--no-merges", head, "--not"};
    args.insert(args.end(), bases_.begin(), bases_.end());
    const Strings own = Split(git_.Run(args), '\n');
    const std::optional<std::string> replayed = Replay(own);
    if (replayed && git_.TreeOf(*replayed) == tree) return *replayed;
    return own.empty() ? CommitLike({head}, tree, onto_.head) : CommitLike(own, tree, onto_.head);
  }

  /// Nothing if one of them conflicts.
  std::optional<std::string> Replay(const Strings& commits) const {
    std::string head = onto_.head;
    for (const std::string& commit : commits) {
      const auto parent = git_.FindCommit(commit + "^1");
      if (!parent) return std::nullopt;
      const std::string before = git_.TreeOf(head);
      const Applied applied = ApplyChanges(git_, commit, {*parent}, before);
      if (!applied.conflicts.empty()) return std::nullopt;
      if (applied.tree != before) head = CommitLike({commit}, applied.tree, head);
    }
    return head;
  }

  /// With the first one's author, and the messages of all. Where a message names an old base, it
  /// names the new one instead.
  std::string CommitLike(const Strings& originals, const std::string& tree,
                         const std::string& parent) const {
    const auto show = [&](const std::string& commit, const std::string& format) {
      return git_.Run({"log", "-1", "--no-show-signature", "--encoding=UTF-8", "--date=raw",
                       "--format=" + format, commit, "--"});
    };
    Strings messages;
    for (const std::string& commit : originals) messages.emplace_back(TrimEnd(show(commit, "%B")));
    std::string message = Join(messages, "\n\n") + "\n";
    for (const std::string& base : old_bases_) message = ReplaceAll(message, base, onto_.head);
    const Strings author = Split(show(originals.front(), "%an%n%ae%n%ad"), '\n');
    return CommitTree(git_, tree, {parent}, message,
                      {{"GIT_AUTHOR_NAME", author.at(0)},
                       {"GIT_AUTHOR_EMAIL", author.at(1)},
                       {"GIT_AUTHOR_DATE", "@" + author.at(2)}});
  }

  /// A conflict shows the work's version of a file, and with it what was to be removed. Whoever
  /// resolves it would keep that.
  std::string WithoutRemoved(const Applied& applied, const Work& work) const {
    Strings entries;
    for (const Change& change : ChangesBetween(git_, onto_.tree, applied.tree)) {
      if (!Has(applied.conflicts, change.path) || !change.after.is_file()) continue;
      const std::string text = BytesOf(git_, change.after);
      Entry entry = change.before;  // A binary file cannot be taken apart.
      if (!Has(text, '\0')) {
        entry = change.after;
        for (const std::string& base : old_bases_)
          entry.id = WriteBlob(git_, WithoutLinesOf(base, change.path, entry, work));
      }
      entries.push_back(entry.At(change.path));
    }
    const TreeBuilder builder(git_, applied.tree);
    builder.Take(entries);
    return builder.Write();
  }

  /// The text of `conflicted`, which is at `path`, less what it has from `base` and the new base
  /// lacks.
  std::string WithoutLinesOf(const std::string& base, const std::string& path,
                             const Entry& conflicted, const Work& work) const {
    const auto renamed = MovesBetween(git_, base, work.tree);
    const std::string old_path = renamed.contains(path) ? renamed.at(path) : path;
    const auto in_old = LinesIn(git_, base, old_path);
    if (in_old.empty()) return BytesOf(git_, conflicted);
    const auto in_new = LinesIn(git_, onto_.tree, path);
    const auto in_work = LinesIn(git_, work.tree, path);
    const std::set<int> added = LinesAdded(git_, base + ":" + old_path, conflicted.id);
    std::string kept;
    int number = 0;
    for (const std::string& line : Split(BytesOf(git_, conflicted), '\n')) {
      ++number;
      const std::string text(Trim(line));
      const bool was_removed = !text.empty() && in_old.contains(text) && !in_new.contains(text);
      // A diff also shows a line as added that the work only moved.
      const bool is_own = added.contains(number) && in_work.count(text) > in_old.count(text);
      if (!was_removed || is_own) kept += line + "\n";
    }
    return kept;
  }

  const Git& git_;
  const Strings& old_bases_;
  const Work& onto_;
  Strings bases_;
};

}  // namespace

MovedWork MoveWork(const Git& git, const Work& work, const Strings& old_bases, const Work& onto) {
  return Mover(git, old_bases, onto).Move(work);
}

}  // namespace bottega::git
