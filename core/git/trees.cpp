#include "core/git/trees.hpp"

#include <unistd.h>

#include "core/git/changes.hpp"
#include "core/system/hash.hpp"

namespace bottega::git {
namespace {

/// What follows the first `fields` words of a status record.
std::string After(const std::string& record, int fields) {
  std::size_t at = 0;
  for (int field = 0; field < fields; ++field) at = record.find(' ', at) + 1;
  return record.substr(at);
}

/// A record reads "1 XY Ssub ... path", or "u XY ..." with two more fields for a conflict.
void ReadTrackedRecord(const std::string& record, Status& status) {
  const std::string path = After(record, record.front() == 'u' ? 10 : 8);
  const bool differs_from_index = record.at(3) != '.';
  const bool is_submodule = record.at(5) == 'S';
  if (differs_from_index) status.changed.push_back(path);
  const bool is_staged = record.front() == '1' && record.at(2) != '.' && record.at(2) != 'D';
  if (is_staged && differs_from_index && !is_submodule) {
    const Strings fields = Split(record, ' ');
    status.only_staged.push_back(fields.at(4) + " " + fields.at(7) + "\t" + path);
  }
  if (is_submodule && record.substr(6, 3) != "...") status.nested.push_back(path);
  if (is_submodule && record.at(7) == 'M') status.edited_submodules.push_back(path);
  status.is_clean = false;
}

bool IsBeyondLink(const fs::path& worktree, const fs::path& path) {
  for (fs::path folder = path.parent_path(); !folder.empty(); folder = folder.parent_path()) {
    if (fs::is_symlink(worktree / folder)) return true;
  }
  return false;
}

void UpdateIndex(const Git& worktree, Strings paths, Options options) {
  // Git refuses to look at the files of a folder that has become a link.
  const auto present = std::ranges::partition(
      paths, [&](const std::string& path) { return IsBeyondLink(worktree.directory(), path); });
  const auto update = [&](const char* removal, const Strings& some) {
    if (some.empty()) return;
    options.input = NulTerminated(some);
    worktree.Run({"update-index", "--add", removal, "--replace", "-z", "--stdin"}, options);
  };
  update("--force-remove", {paths.begin(), present.begin()});
  update("--remove", {present.begin(), present.end()});
}

void CopyIndex(const fs::path& original, const fs::path& copy) {
  // Git compares the index's age with each file's to catch edits made within the same second.
  const auto written = fs::last_write_time(original);
  fs::copy_file(original, copy, fs::copy_options::overwrite_existing);
  fs::last_write_time(copy, written);
}

/// Saving work must not depend on the user's identity or signing key.
Environment OwnIdentity() {
  return {{"GIT_AUTHOR_NAME", "bottega"},
          {"GIT_AUTHOR_EMAIL", "bottega@localhost"},
          {"GIT_COMMITTER_NAME", "bottega"},
          {"GIT_COMMITTER_EMAIL", "bottega@localhost"}};
}

/// Whether the file has the very bytes of the index, and is listed only because git would convert
/// its line ends.
bool OnlyAwaitsConversion(const Git& worktree, const std::string& record) {
  constexpr std::size_t kSampleBytes = 8192;
  if (!record.starts_with("1 .M N")) return false;
  const Strings fields = Split(record, ' ');
  const fs::path file = worktree.directory() / After(record, 8);
  if (fields.at(4) != fields.at(5) || fields.at(5) == "120000") return false;
  return ::access(file.c_str(), R_OK) == 0 && Contains(ReadTail(file, kSampleBytes), "\r\n") &&
         worktree.Ask({"hash-object", "--no-filters", file}, No::kAnyFailure) == fields.at(7);
}

Status StatusWith(const Git& worktree, const Environment& variables) {
  const std::string records = worktree.Run(
      {"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
       "--untracked-files=all", "--ignored=matching", "--ignore-submodules=none"},
      {.variables = variables});
  Status status;
  for (const std::string& record : Split(records, '\0')) {
    if (record.starts_with("# branch.oid ")) status.head = After(record, 2);
    if (record.starts_with("# branch.head ")) status.branch = After(record, 2);
    if (OnlyAwaitsConversion(worktree, record)) continue;
    if (record.starts_with("1 ") || record.starts_with("u ")) ReadTrackedRecord(record, status);
    if (record.starts_with("! ")) status.ignored.push_back(After(record, 1));
    if (record.starts_with("? ")) {
      (record.ends_with('/') ? status.nested : status.untracked).push_back(After(record, 1));
    }
  }
  return status;
}

/// The change's letter, as in git's --diff-filter.
char LetterOf(const Change& change) {
  if (!change.before.exists()) return 'A';
  if (!change.after.exists()) return 'D';
  const bool keeps_type = change.before.mode == change.after.mode ||
                          (change.before.is_file() && change.after.is_file());
  return keeps_type ? 'M' : 'T';
}

/// False only when no changed file can hold a marker, which spares a search of the whole tree.
bool MayAddConflictMarkers(const Git& git, const std::string& from, const std::string& to) {
  return std::ranges::any_of(ChangesBetween(git, from, to), [&](const Change& change) {
    if (!change.after.is_file()) return false;
    const auto bytes = BlobInProcess(git, change.after.id);
    return !bytes || Contains(*bytes, "<<<<<<<") || Contains(*bytes, ">>>>>>>");
  });
}

}  // namespace

Status ReadStatus(const Git& worktree) {
  return StatusWith(worktree, {{"GIT_OPTIONAL_LOCKS", "0"}});
}

std::string IdentityOfIndex(const fs::path& index) {
  constexpr std::size_t kChecksumBytes = 32;
  if (!fs::exists(index)) return {};
  const auto written = fs::last_write_time(index).time_since_epoch().count();
  return Sha256(std::to_string(written) + ReadTail(index, kChecksumBytes));
}

WarmIndex::WarmIndex(const fs::path& git_dir) : original_(git_dir / "index"), file_(original_) {
  const std::string identity = IdentityOfIndex(original_);
  if (identity.empty()) return;
  file_ = git_dir / "bottega-index" / identity;
  if (!fs::exists(file_)) Copy();
}

void WarmIndex::Copy() const {
  const fs::path folder = file_.parent_path();
  fs::remove_all(folder);
  fs::create_directory(folder);
  CopyIndex(original_, folder / "draft");
  fs::rename(folder / "draft", file_);
}

Status WarmIndex::ReadStatus(const Git& worktree) const {
  if (file_ == original_) return git::ReadStatus(worktree);
  const Environment variables{{"GIT_INDEX_FILE", file_}, {"GIT_OPTIONAL_LOCKS", "1"}};
  try {
    return StatusWith(worktree, variables);
  } catch (const Error&) {
    Copy();  // A power cut may have damaged the copied index.
    return StatusWith(worktree, variables);
  }
}

void Stage(const Git& worktree, const Strings& paths) { UpdateIndex(worktree, paths, {}); }

ScratchIndex::ScratchIndex(const Git& worktree, const fs::path& original) : worktree_(worktree) {
  const fs::path copy = directory_.path() / "index";
  variables_["GIT_INDEX_FILE"] = copy;
  if (fs::exists(original)) CopyIndex(original, copy);
}

std::string ScratchIndex::WriteTree(const Strings& paths) const {
  // A snapshot must hold even files whose line ends git would refuse to commit. Both commands
  // rewrite the index, which is mostly computing a checksum that a scratch copy does not need. A
  // split index would need the checksum, as the name of its shared part.
  const Options options{
      .variables = variables_,
      .settings = {
          {"core.safecrlf", "false"}, {"index.skipHash", "true"}, {"core.splitIndex", "false"}}};
  UpdateIndex(worktree_, paths, options);
  return worktree_.Run({"write-tree"}, options);
}

void ScratchIndex::CheckOut(const std::string& tree) const {
  // Applying the sparse patterns would drop the work that lies outside them.
  worktree_.Run(
      {"read-tree", "--reset", "-u", "--no-recurse-submodules", "--no-sparse-checkout", tree},
      {.variables = variables_});
}

std::string SnapshotCommit(const Git& git, const std::string& tree, const Strings& parents,
                           const std::string& message) {
  Strings args{"commit-tree", "--no-gpg-sign", "-m", message, tree};
  for (const std::string& parent : parents) args.insert(args.end(), {"-p", parent});
  return git.Run(args, {.variables = OwnIdentity()});
}

void SaveTree(const Git& git, const std::string& ref, const std::string& tree,
              const std::string& parent) {
  git.Run({"update-ref", ref, SnapshotCommit(git, tree, {parent}, ref)},
          {.variables = OwnIdentity()});
}

std::string TreeOfFiles(const Git& checkout, const Status& status) {
  Strings paths = status.changed;
  paths.insert(paths.end(), status.untracked.begin(), status.untracked.end());
  std::erase_if(paths, [&](const std::string& path) {  // Such as a file that a container wrote.
    const fs::path file = checkout.directory() / path;
    return !fs::is_symlink(file) && ::access(file.c_str(), R_OK) != 0 && errno == EACCES;
  });
  const fs::path index =
      checkout.Run({"rev-parse", "--path-format=absolute", "--git-path", "index"});
  return ScratchIndex(checkout, index).WriteTree(paths);
}

Strings ChangedPaths(const Git& git, const std::string& from, const std::string& to,
                     const std::string& filter) {
  Strings paths;
  for (Change& change : ChangesBetween(git, from, to)) {
    if (Has(filter, LetterOf(change))) paths.push_back(std::move(change.path));
  }
  return paths;
}

void WriteDiff(const Git& git, const std::string& from, const std::string& to, const Sink& sink) {
  git.Run({"diff-tree", "-r", "--patch", "--binary", "--find-renames", from, to},
          {.on_output = sink});
}

std::string DiffOfTexts(std::string_view before, std::string_view after) {
  const TemporaryDirectory directory;
  WriteFile(directory.path() / "before", before);
  WriteFile(directory.path() / "after", after);
  const std::string diff = Git(directory.path())
                               .Attempt({"diff", "--no-index", "--no-color", "--no-ext-diff",
                                         "--text", "--unified=2", "before", "after"})
                               .out;
  return diff.substr(std::min(diff.find("@@"), diff.size()));
}

Strings FilesWithConflictMarkers(const Git& git, const std::string& from, const std::string& to) {
  if (!MayAddConflictMarkers(git, from, to)) return {};
  const auto marked_in = [&](const std::string& tree) {
    const Completed found = git.Attempt(
        {"grep", "-I", "-l", "-z", "--no-color", "-E", "^(<{7,}|>{7,}) |^(<{7}|>{7})$", tree});
    if (found.exit_code > 1) throw Failed("git grep failed: " + ComplaintOf(found));
    Strings paths = Split(found.out, '\0');
    for (std::string& path : paths) path.erase(0, tree.size() + 1);
    return paths;
  };
  Strings marked = marked_in(to);
  if (marked.empty()) return marked;
  const Strings always = marked_in(from);
  std::erase_if(marked, [&](const std::string& path) { return Has(always, path); });
  return marked;
}

}  // namespace bottega::git
