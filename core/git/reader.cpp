#include "core/git/reader.hpp"

#include <array>
#include <span>
#include <utility>

#include "core/git/tree_comparison.hpp"
#include "core/system/environment.hpp"
#include "core/system/log.hpp"

namespace bottega::git {
namespace {

constexpr std::size_t kIdDigits = 40;

bool IsWholeId(std::string_view text) {
  return text.size() == kIdDigits && text.find_first_not_of("0123456789abcdef") == text.npos;
}

/// libgit2 would read past these, and see another history than git does.
bool HasAlteredHistory(const fs::path& common_dir) {
  const auto is_there = [&](const char* name) { return fs::exists(common_dir / name); };
  const auto is_set = [](const char* name) { return GetVariable(name).has_value(); };
  return std::ranges::any_of(std::array{"shallow", "info/grafts", "reftable"}, is_there) ||
         std::ranges::any_of(
             std::array{"GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_REPLACE_REF_BASE"}, is_set);
}

/// What a worktree's own ref holds: an id, or another ref's name. Empty if there is no such ref.
std::string TargetOfOwnRef(const fs::path& git_dir, const std::string& name) {
  constexpr std::string_view kSymbolic = "ref: ";
  if (git_dir.empty() || !fs::exists(git_dir / "HEAD")) throw Unanswered{};
  if (!fs::exists(git_dir / name)) return {};
  const std::string line = FirstLineOf(git_dir / name);
  if (line.empty()) throw Unanswered{};
  return line.starts_with(kSymbolic) ? line.substr(kSymbolic.size()) : line;
}

/// Others, such as refs/bisect/, belong to one worktree.
bool IsSharedRef(const std::string& name) {
  return std::ranges::any_of(
      std::array{"refs/heads/", "refs/remotes/", "refs/tags/", "refs/bottega/"},
      [&](const char* prefix) { return name.starts_with(prefix); });
}

}  // namespace

/// Its methods throw Unanswered.
class Reader::Handle {
 public:
  explicit Handle(const fs::path& common_dir)
      : repository_(Make(LIBGIT2(git_repository_open_ext), common_dir.c_str(),
                         GIT_REPOSITORY_OPEN_NO_SEARCH | GIT_REPOSITORY_OPEN_BARE |
                             GIT_REPOSITORY_OPEN_NO_DOTGIT,
                         nullptr)) {
    if (HasAlteredHistory(common_dir) || !RefsUnder("refs/replace/").empty()) throw Unanswered{};
  }

  git_repository* repository() const { return repository_.get(); }

  /// Nothing when its ref does not exist. A missing object is left to git, which may fetch it.
  std::optional<git_oid> Find(const std::string& revision, const fs::path& git_dir = {}) const {
    const std::size_t end = std::min(revision.find_first_of("^:"), revision.size());
    std::string name = revision.substr(0, end);
    if (name == "HEAD" || name == "MERGE_HEAD") {
      name = TargetOfOwnRef(git_dir, name);
      if (name.empty()) return std::nullopt;
    }
    if (IsSharedRef(name)) {
      git_oid id;
      const int status = LIBGIT2(git_reference_name_to_id)(&id, repository(), name.c_str());
      if (status == GIT_ENOTFOUND) return std::nullopt;
      RequireAnswer(status);
      name = TextOfId(id);
    }
    if (!IsWholeId(name)) throw Unanswered{};
    const std::string whole = name + revision.substr(end);
    const auto object = Make(LIBGIT2(git_revparse_single), repository(), whole.c_str());
    return *LIBGIT2(git_object_id)(object.get());
  }

  git_oid Require(const std::string& revision) const {
    if (const auto id = Find(revision)) return *id;
    throw Unanswered{};
  }

  std::vector<Ref> RefsUnder(const std::string& prefix) const {
    if (!prefix.ends_with('/') || prefix.find_first_of("*?[\\") != std::string::npos)
      throw Unanswered{};
    const std::string glob = prefix + "*";
    const auto all = Make(LIBGIT2(git_reference_iterator_glob_new), repository(), glob.c_str());
    std::vector<Ref> refs;
    for (;;) {
      git_reference* next = nullptr;
      const int status = LIBGIT2(git_reference_next)(&next, all.get());
      if (status == GIT_ITEROVER) break;
      RequireAnswer(status);
      refs.push_back(RefOf(Owned<git_reference>(next).get()));
    }
    std::ranges::sort(refs, {}, &Ref::name);
    return refs;
  }

  /// Newest first.
  Strings CommitsIn(const Strings& range) const {
    const auto walk = Make(LIBGIT2(git_revwalk_new), repository());
    for (const std::string& end : range) {
      const bool is_hidden = end.starts_with('^');
      const git_oid id = Require(end.substr(is_hidden ? 1 : 0) + "^{commit}");
      const auto mark = is_hidden ? LIBGIT2(git_revwalk_hide) : LIBGIT2(git_revwalk_push);
      RequireAnswer(mark(walk.get(), &id));
    }
    Strings commits;
    for (git_oid id;;) {
      const int status = LIBGIT2(git_revwalk_next)(&id, walk.get());
      if (status == GIT_ITEROVER) return commits;
      RequireAnswer(status);
      commits.push_back(TextOfId(id));
    }
  }

  unsigned CountParents(const std::string& commit) const {
    const auto object = Make(LIBGIT2(git_revparse_single), repository(), commit.c_str());
    return LIBGIT2(git_commit_parentcount)(reinterpret_cast<const git_commit*>(object.get()));
  }

  void Compare(const std::string& from, const std::string& to, std::vector<Change>& changes) const {
    CompareTrees(repository(), Require(from + "^{tree}"), Require(to + "^{tree}"), changes);
  }

 private:
  static Ref RefOf(const git_reference* reference) {
    const auto direct = Make(LIBGIT2(git_reference_resolve), reference);
    const char* target = LIBGIT2(git_reference_symbolic_target)(reference);
    return {LIBGIT2(git_reference_name)(reference),
            TextOfId(*LIBGIT2(git_reference_target)(direct.get())),
            target == nullptr ? "" : target};
  }

  Owned<git_repository> repository_;
};

Reader::Reader(fs::path common_dir) : common_dir_(std::move(common_dir)) {}

Reader::~Reader() = default;

template <class Question>
auto Reader::Ask(const Question& question)
    -> std::optional<decltype(question(std::declval<Handle&>()))> {
  const std::scoped_lock lock(mutex_);
  try {
    if (!std::exchange(was_opened_, true)) handle_ = std::make_unique<Handle>(common_dir_);
    // A person may make the repository shallow while a run lasts.
    if (handle_ && !fs::exists(common_dir_ / "shallow")) return question(*handle_);
  } catch (const Unanswered&) {
    if (!handle_) LogDebug("libgit2 cannot read {} rightly, so git does", common_dir_.string());
  }
  return std::nullopt;
}

std::optional<std::string> Reader::Resolve(const std::string& revision, const fs::path& git_dir) {
  return Ask([&](const Handle& handle) {
    const auto id = handle.Find(revision, git_dir);
    return id ? TextOfId(*id) : "";
  });
}

std::optional<std::vector<Ref>> Reader::RefsUnder(const std::string& prefix) {
  return Ask([&](const Handle& handle) { return handle.RefsUnder(prefix); });
}

std::optional<Strings> Reader::MergeBases(const std::string& one, const std::string& other) {
  return Ask([&](const Handle& handle) {
    const git_oid first = handle.Require(one + "^{commit}");
    const git_oid second = handle.Require(other + "^{commit}");
    git_oidarray bases{};
    RequireAnswer(LIBGIT2(git_merge_bases)(&bases, handle.repository(), &first, &second));
    const std::unique_ptr<git_oidarray, void (*)(git_oidarray*)> owner(
        &bases, LIBGIT2(git_oidarray_dispose));
    Strings ids;
    for (const git_oid& id : std::span(bases.ids, bases.count)) ids.push_back(TextOfId(id));
    return ids;
  });
}

std::optional<Strings> Reader::CommitsIn(const Strings& range) {
  return Ask([&](const Handle& handle) { return handle.CommitsIn(range); });
}

std::optional<std::vector<Change>> Reader::ChangesBetween(const std::string& from,
                                                          const std::string& to) {
  return Ask([&](const Handle& handle) {
    std::vector<Change> changes;
    handle.Compare(from, to, changes);
    return changes;
  });
}

std::optional<std::vector<Change>> Reader::ChangesInCommits(const Strings& range) {
  return Ask([&](const Handle& handle) {
    std::vector<Change> changes;
    for (const std::string& commit : handle.CommitsIn(range)) {
      if (handle.CountParents(commit) != 1) throw Unanswered{};
      handle.Compare(commit + "^1", commit, changes);
    }
    return changes;
  });
}

std::optional<std::map<std::string, Entry>> Reader::EntriesOf(const std::string& tree) {
  return Ask([&](const Handle& handle) {
    return EntriesOfTree(handle.repository(), handle.Require(tree + "^{tree}"));
  });
}

std::optional<std::string> Reader::Blob(const std::string& revision, std::size_t most) {
  return Ask([&](const Handle& handle) {
    // Looking it up would read it whole.
    git_oid id{};
    if (IsWholeId(revision)) {
      RequireAnswer(LIBGIT2(git_oid_fromstr)(&id, revision.c_str()));
    } else {
      id = handle.Require(revision);
    }
    const auto store = Make(LIBGIT2(git_repository_odb), handle.repository());
    std::size_t size = 0;
    git_object_t type = GIT_OBJECT_INVALID;
    RequireAnswer(LIBGIT2(git_odb_read_header)(&size, &type, store.get(), &id));
    if (size > most) throw Unanswered{};
    const auto object = Make(LIBGIT2(git_object_lookup), handle.repository(), &id, GIT_OBJECT_BLOB);
    const void* bytes =
        LIBGIT2(git_blob_rawcontent)(reinterpret_cast<const git_blob*>(object.get()));
    return std::string(static_cast<const char*>(bytes), size);
  });
}

}  // namespace bottega::git
