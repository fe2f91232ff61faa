#include "core/git/tree_comparison.hpp"

#include <fmt/core.h>

namespace bottega::git {
namespace {

/// A tree's entries, in the order in which git stores them.
class TreeCursor {
 public:
  /// With no id, it is empty.
  TreeCursor(git_repository* repository, const git_oid* id) {
    if (id != nullptr) tree_ = Make(LIBGIT2(git_object_lookup), repository, id, GIT_OBJECT_TREE);
    Advance();
  }

  void Advance() {
    const auto* tree = reinterpret_cast<const git_tree*>(tree_.get());
    entry_ = tree == nullptr ? nullptr : LIBGIT2(git_tree_entry_byindex)(tree, next_++);
    if (is_done()) return;
    name_ = LIBGIT2(git_tree_entry_name)(entry_);
    if (mode() == GIT_FILEMODE_TREE) name_ += '/';
  }

  bool is_done() const { return entry_ == nullptr; }
  /// A folder's ends in a slash, which is how git sorts it.
  const std::string& name() const { return name_; }
  const git_oid* id() const { return LIBGIT2(git_tree_entry_id)(entry_); }
  unsigned mode() const { return LIBGIT2(git_tree_entry_filemode)(entry_); }
  Entry entry() const { return {fmt::format("{:06o}", mode()), TextOfId(*id())}; }

 private:
  Owned<git_object> tree_;
  std::size_t next_ = 0;
  const git_tree_entry* entry_ = nullptr;
  std::string name_;
};

class TreeComparison {
 public:
  TreeComparison(git_repository* repository, std::vector<Change>& changes)
      : repository_(repository), changes_(changes) {}

  void Compare(const std::string& folder, const git_oid* before, const git_oid* after) {
    TreeCursor old_tree(repository_, before);
    TreeCursor new_tree(repository_, after);
    while (!old_tree.is_done() || !new_tree.is_done()) {
      const bool was_there = ComesNext(old_tree, new_tree);
      const bool is_there = ComesNext(new_tree, old_tree);
      CompareEntries(folder, was_there ? &old_tree : nullptr, is_there ? &new_tree : nullptr);
      if (was_there) old_tree.Advance();
      if (is_there) new_tree.Advance();
    }
  }

 private:
  static bool ComesNext(const TreeCursor& one, const TreeCursor& other) {
    return !one.is_done() && (other.is_done() || one.name() <= other.name());
  }

  static Entry EntryAt(const TreeCursor* cursor) {
    if (cursor == nullptr) return {"000000", TextOfId({})};
    return cursor->entry();
  }

  void CompareEntries(const std::string& folder, const TreeCursor* before,
                      const TreeCursor* after) {
    if (before != nullptr && after != nullptr && before->mode() == after->mode() &&
        LIBGIT2(git_oid_equal)(before->id(), after->id()) != 0)
      return;
    const TreeCursor* either = before != nullptr ? before : after;
    if (either == nullptr) return;
    const std::string path = folder + either->name();
    if (!path.ends_with('/')) return changes_.push_back({path, EntryAt(before), EntryAt(after)});
    Compare(path, before == nullptr ? nullptr : before->id(),
            after == nullptr ? nullptr : after->id());
  }

  git_repository* repository_;
  std::vector<Change>& changes_;
};

}  // namespace

std::string TextOfId(const git_oid& id) { return LIBGIT2(git_oid_tostr_s)(&id); }

void CompareTrees(git_repository* repository, const git_oid& before, const git_oid& after,
                  std::vector<Change>& changes) {
  TreeComparison(repository, changes).Compare("", &before, &after);
}

std::map<std::string, Entry> EntriesOfTree(git_repository* repository, const git_oid& tree) {
  std::map<std::string, Entry> entries;
  for (TreeCursor cursor(repository, &tree); !cursor.is_done(); cursor.Advance())
    entries[cursor.name()] = cursor.entry();
  return entries;
}

}  // namespace bottega::git
