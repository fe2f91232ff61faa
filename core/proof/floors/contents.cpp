#include "core/proof/floors/contents.hpp"

#include <fmt/core.h>

#include "core/git/changes.hpp"
#include "core/git/commits.hpp"
#include "core/proof/findings.hpp"
#include "core/proof/leaks.hpp"

namespace bottega::proof {
namespace {

constexpr std::size_t kMostFileMegabytes = 50;
constexpr std::size_t kMostFileBytes = kMostFileMegabytes * 1'000'000;
constexpr std::size_t kMostNewFiles = 2000;
constexpr const char* kInEarlierCommit = ", in an earlier commit of the branch";

int CountConflictMarkers(std::string_view text) {
  constexpr std::size_t kBytesThatTellBinary = 8000;
  if (Has(text.substr(0, kBytesThatTellBinary), '\0')) return 0;
  int count = 0;
  for (const std::string_view marker : {"<<<<<<<", ">>>>>>>"}) {
    for (auto at = text.find(marker); at != text.npos; at = text.find(marker, at + 1)) {
      if (at > 0 && text[at - 1] != '\n') continue;
      const std::size_t end = std::min(text.find_first_not_of(marker.front(), at), text.size());
      const std::string_view rest = text.substr(end, 1);
      const bool is_bare =
          end - at == marker.size() && (rest.empty() || rest == "\n" || rest == "\r");
      if (rest == " " || is_bare) ++count;
    }
  }
  return count;
}

bool LeavesRepository(const fs::path& link, const fs::path& target) {
  const fs::path reached = (link.parent_path() / target).lexically_normal();
  return target.is_absolute() || (!reached.empty() && *reached.begin() == "..");
}

/// A file as the work or one of its commits has it.
struct Brought {
  git::Change change;
  bool is_in_work = true;  ///< False if the file is only in an earlier commit.

  std::string where() const { return is_in_work ? "" : kInEarlierCommit; }
};

class Contents {
 public:
  explicit Contents(const FloorInput& input) : input_(input), git_(input.git()) {}

  Proof Check() {
    Gather();
    NoticeEntries();
    ReadFiles();
    FindLeaks();
    for (const std::string& path : input_.edited_submodules) {
      Fault("submodule-edited",
            "a clone would lack the changes that are not committed inside the submodule " +
                OneLine(path),
            false);
    }
    if (faults_.empty()) return notices_.Conclude("it holds no junk and no secret");
    Proof proof = Refusal(label_, Summarize(faults_));
    if (is_in_history_) {
      proof.detail += fmt::format(
          ". To undo the commits and keep the files: git reset --soft {}",
          git::Abbreviated(IsOnTopOfDelivered() ? input_.delivered : input_.base.commit));
    }
    proof.findings = notices_.Conclude({}).findings;
    return proof;
  }

 private:
  bool IsOnTopOfDelivered() const {
    return !input_.delivered.empty() && git_.FindCommit(input_.delivered);
  }

  /// The range of commits that a push would add, as rev-list arguments.
  Strings NewCommits() const {
    Strings range{input_.head, "^" + input_.base.commit};
    if (IsOnTopOfDelivered()) range.push_back("^" + input_.delivered);
    return range;
  }

  void Gather() {
    std::set<std::string> seen;
    const auto take = [&](const git::Change& change, bool is_in_work) {
      if (is_in_work) on_base_.insert(change.before.id);
      if (!change.after.exists() || !seen.insert(change.after.At(change.path)).second) return;
      if (!change.before.exists()) new_paths_.insert(change.path);
      brought_.push_back({change, is_in_work});
    };
    for (const git::Change& change : input_.Changes()) take(change, true);
    if (input_.head == input_.base.commit) return;
    for (const git::Change& change : git::ChangesInCommits(git_, NewCommits())) take(change, false);
  }

  void Notice(const Brought& file, const std::string& what) {
    const std::string advice = file.is_in_work ? "" : " (`git reset --soft` undoes commits)";
    notices_.Add(file.change.path, what + file.where() + advice, file.change.after.id);
  }

  void Fault(const char* label, const std::string& what, bool is_in_history) {
    faults_.push_back(what);
    label_ = label;
    is_in_history_ = is_in_history_ || is_in_history;
  }

  bool IsSubmodule(const std::string& path) const {
    return git_
        .Ask({"config", "--blob", input_.tree + ":.gitmodules", "--fixed-value", "--get-regexp",
              R"(^submodule\..*\.path$)", path},
             git::No::kAnyFailure)
        .has_value();
  }

  void NoticeEntries() {
    std::set<std::string> included(input_.included.begin(), input_.included.end());
    std::ranges::copy(input_.testing.IncludedFiles(), std::inserter(included, included.end()));
    for (const Brought& file : brought_) {
      const auto& [path, before, after] = file.change;
      if (included.contains(path) && new_paths_.contains(path))
        Notice(file, ".worktreeinclude lists it, and such files often hold secrets");
      if (after.mode == git::kRepositoryMode && before.mode != after.mode && !IsSubmodule(path))
        Notice(file, "it is a link to an inner repository, whose files would not be pushed");
      if (after.mode == git::kLinkMode && LeavesRepository(path, git::BytesOf(git_, after)))
        Notice(file, "it is a link that leaves the repository");
    }
    if (new_paths_.size() > kMostNewFiles) {
      notices_.Add(
          kContents,
          fmt::format("the work adds {} files, which is over {}", new_paths_.size(), kMostNewFiles),
          {});
    }
  }

  void ReadFiles() {
    std::map<std::string, std::vector<const Brought*>> by_blob;
    for (const Brought& file : brought_) {
      // A file that the work only moves is on the forge already.
      if (file.change.after.is_file() && !on_base_.contains(file.change.after.id))
        by_blob[file.change.after.id].push_back(&file);
    }
    Strings blobs;
    for (const auto& [id, files] : by_blob) blobs.push_back(id);
    std::vector<std::pair<const Brought*, int>> marked;
    git::ReadBlobs(git_, blobs, kMostFileBytes, [&](const std::string& id, auto bytes) {
      for (const Brought* file : by_blob[id]) {
        if (!bytes) Notice(*file, fmt::format("it is over {} MB", kMostFileMegabytes));
        if (const int markers = CountConflictMarkers(bytes.value_or("")); markers > 0)
          marked.emplace_back(file, markers);
      }
    });
    for (const auto& [file, markers] : marked) {
      const auto text_on_base = git::FileIn(git_, input_.base_tree, file->change.path);
      const int on_base = CountConflictMarkers(text_on_base.value_or(""));
      if (markers <= on_base) continue;
      if (on_base > 0) {
        // The new markers may be examples, as the old ones are.
        Notice(*file, "it has more conflict markers than on the base branch");
      } else if (file->is_in_work) {
        Fault("conflict-markers", "conflict markers are left in " + OneLine(file->change.path),
              false);
      } else {
        notices_.Add(file->change.path,
                     fmt::format("the commit {} has conflict markers in this file, which a later "
                                 "commit removes",
                                 CommitThatBrings(*file)),
                     file->change.after.id);
      }
    }
  }

  void FindLeaks() {
    if (input_.masker.empty()) return;
    const LeakSearch search(git_, input_.masker, {input_.base.commit});
    std::vector<git::Change> in_work;
    std::vector<git::Change> earlier;
    for (const Brought& file : brought_)
      (file.is_in_work ? in_work : earlier).push_back(file.change);
    for (const std::string& leak : search.InFiles(in_work)) Fault("secret", leak, false);
    for (const std::string& leak : search.InFiles(earlier))
      Fault("secret", leak + kInEarlierCommit, true);
    if (input_.head == input_.base.commit) return;
    for (const std::string& leak : search.InMessages(NewCommits())) Fault("secret", leak, true);
  }

  std::string CommitThatBrings(const Brought& file) const {
    const std::string commits =
        git_.Run({"log", "--reverse", "-m", "--no-patch", "--no-show-signature", "--format=%H",
                  "--find-object=" + file.change.after.id, input_.head, "^" + input_.base.commit});
    return git::Abbreviated(commits);
  }

  const FloorInput& input_;
  const git::Git& git_;
  std::vector<Brought> brought_;
  std::set<std::string> on_base_;
  std::set<std::string> new_paths_;
  Notices notices_{kContents};
  Strings faults_;
  std::string label_;
  bool is_in_history_ = false;
};

}  // namespace

Proof CheckContents(const FloorInput& input) { return Contents(input).Check(); }

}  // namespace bottega::proof
