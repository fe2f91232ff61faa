#include "core/git/changes.hpp"

#include "core/git/library.hpp"
#include "core/git/reader.hpp"

namespace bottega::git {
namespace {

/// Each is ":MODE MODE ID ID STATUS" and a path. A merge has a colon, mode and id for each parent.
std::vector<Change> ChangesIn(const std::string& raw) {
  std::vector<Change> changes;
  const Strings records = Split(raw, '\0');
  for (std::size_t at = 0; at + 1 < records.size(); at += 2) {
    const std::size_t parents = records[at].find_first_not_of(':');
    const Strings fields = Split(records[at].substr(parents), ' ');
    changes.push_back({.path = records[at + 1],
                       .before = {fields.at(0), fields.at(parents + 1)},
                       .after = {fields.at(parents), fields.at(2 * parents + 1)}});
  }
  return changes;
}

void StreamBlobs(const Git& git, const Strings& blobs, std::size_t most, const BlobSink& take) {
  if (blobs.empty()) return;
  std::string pending;
  std::size_t to_skip = 0;
  // Each is "ID blob SIZE", a line feed, the bytes and a line feed.
  const auto on_output = [&](std::string_view bytes) {
    pending += bytes;
    while (true) {
      const std::size_t skipped = std::min(to_skip, pending.size());
      pending.erase(0, skipped);
      to_skip -= skipped;
      const std::size_t end = pending.find('\n');
      if (end == std::string::npos) return;
      const Strings fields = Split(pending.substr(0, end), ' ');
      if (fields.size() != 3) throw Failed("git cat-file failed: " + pending.substr(0, end));
      const std::size_t size = std::stoul(fields[2]);
      if (size <= most && pending.size() <= end + size) return;
      take(fields[0], size <= most ? std::optional(std::string_view(pending).substr(end + 1, size))
                                   : std::nullopt);
      to_skip = end + size + 2;
    }
  };
  git.Run({"cat-file", "--batch"}, {.input = Join(blobs, "\n"), .on_output = on_output});
}

}  // namespace

std::vector<Change> ChangesBetween(const Git& git, const std::string& from, const std::string& to) {
  if (git.reader() != nullptr) {
    if (auto changes = git.reader()->ChangesBetween(from, to)) return *changes;
  }
  return ChangesIn(
      git.Run({"diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to}));
}

std::map<std::string, std::string> MovesBetween(const Git& git, const std::string& from,
                                                const std::string& to) {
  const Strings records = Split(git.Run({"diff-tree", "-r", "-z", "--name-status",
                                         "--find-renames=40%", "--diff-filter=R", from, to}),
                                '\0');
  std::map<std::string, std::string> moves;
  for (std::size_t at = 0; at + 2 < records.size(); at += 3)
    moves[records[at + 2]] = records[at + 1];
  return moves;
}

std::vector<Change> ChangesInCommits(const Git& git, const Strings& range) {
  if (git.reader() != nullptr) {
    if (auto changes = git.reader()->ChangesInCommits(range)) return *changes;
  }
  Strings list{"rev-list"};
  list.insert(list.end(), range.begin(), range.end());
  const std::string commits = git.Run(list);
  if (commits.empty()) return {};
  return ChangesIn(git.Run({"diff-tree", "--stdin", "--no-commit-id", "--root", "-c", "--raw", "-r",
                            "-z", "--no-renames", "--ignore-submodules=none"},
                           {.input = commits + "\n"}));
}

std::vector<Hunk> HunksBetween(std::string_view before, std::string_view after) {
  git_diff_options options{.version = GIT_DIFF_OPTIONS_VERSION};
  const auto take = [](const git_diff_delta*, const git_diff_hunk* hunk, void* list) {
    const auto size = [](int number) { return static_cast<std::size_t>(number); };
    static_cast<std::vector<Hunk>*>(list)->push_back({size(hunk->old_start), size(hunk->old_lines),
                                                      size(hunk->new_start),
                                                      size(hunk->new_lines)});
    return 0;
  };
  std::vector<Hunk> hunks;
  if (LIBGIT2(git_diff_buffers)(before.data(), before.size(), nullptr, after.data(), after.size(),
                                nullptr, &options, nullptr, nullptr, take, nullptr, &hunks) != 0)
    throw Failed("libgit2 could not compare two versions of a file");
  return hunks;
}

std::optional<std::string> BlobInProcess(const Git& git, const std::string& revision) {
  return git.reader() == nullptr ? std::nullopt : git.reader()->Blob(revision, kMebibyte);
}

void ReadBlobs(const Git& git, const Strings& blobs, std::size_t most, const BlobSink& take) {
  Strings left;
  for (const std::string& id : blobs) {
    const auto bytes = BlobInProcess(git, id);
    if (bytes && bytes->size() <= most) {
      take(id, *bytes);
    } else {
      left.push_back(id);
    }
  }
  StreamBlobs(git, left, most, take);
}

std::string BytesOf(const Git& git, const Entry& entry) {
  std::string bytes;
  if (!entry.exists() || entry.mode == kRepositoryMode) return bytes;
  if (auto small = BlobInProcess(git, entry.id)) return *small;
  git.Run({"cat-file", "blob", entry.id},
          {.on_output = [&](std::string_view read) { bytes += read; }});
  return bytes;
}

std::string WriteBlob(const Git& git, const std::string& bytes) {
  return git.Run({"hash-object", "-w", "--no-filters", "--stdin"}, {.input = bytes});
}

}  // namespace bottega::git
