#include "core/proof/leaks.hpp"

#include <fcntl.h>

#include <fmt/core.h>

namespace bottega::proof {
namespace {

std::string LeakText(const Strings& variables, const std::string& place) {
  return fmt::format("the secret value of {} is in {}", Join(variables, " and "), place);
}

/// The file that a Git LFS pointer stands for, which a push uploads too.
std::optional<fs::path> LfsObjectOf(const git::Git& git, std::string_view blob) {
  constexpr std::string_view kIdLine = "\noid sha256:";
  constexpr std::size_t kIdSize = 64;
  if (!blob.starts_with("version https://git-lfs") || !Contains(blob, kIdLine)) return std::nullopt;
  const std::string_view id = blob.substr(blob.find(kIdLine) + kIdLine.size(), kIdSize);
  if (id.size() != kIdSize || id.find_first_not_of("0123456789abcdef") != id.npos)
    return std::nullopt;
  const fs::path store = git.directory() / git.Run({"rev-parse", "--git-common-dir"}) /
                         git.ConfigValue("lfs.storage").value_or("lfs");
  const fs::path file = store / "objects" / id.substr(0, 2) / id.substr(2, 2) / id;
  return fs::is_regular_file(file) ? std::optional(file) : std::nullopt;
}

}  // namespace

bool IsTrackedIn(const git::Git& git, const Strings& commits, const std::string& value) {
  if (commits.empty()) return false;
  // The value goes on stdin, where no list of processes shows it. Each line is a pattern.
  Strings args{"grep", "--quiet", "--fixed-strings", "--all-match", "--no-recurse-submodules",
               "-f",   "-"};
  args.insert(args.end(), commits.begin(), commits.end());
  args.emplace_back("--");
  return git.Attempt(args, {.input = value + "\n", .variables = {{"LC_ALL", "C"}}}).ok();
}

LeakSearch::LeakSearch(const git::Git& git, Masker secrets, const Strings& bases)
    : git_(git), secrets_(std::move(secrets)) {
  secrets_.Exempt(
      [&git, bases](const std::string& value) { return IsTrackedIn(git, bases, value); });
}

Strings LeakSearch::InFiles(const std::vector<git::Change>& changes) const {
  constexpr std::size_t kMostBytesAtOnce = 8 * kMebibyte;
  if (secrets_.empty()) return {};
  std::map<std::string, Strings> by_blob;
  for (const auto& [path, before, after] : changes) {
    if (after.exists() && after.mode != git::kRepositoryMode) by_blob[after.id];
  }
  Strings blobs;
  for (const auto& [id, variables] : by_blob) blobs.push_back(id);
  Strings large;
  git::ReadBlobs(git_, blobs, kMostBytesAtOnce, [&](const std::string& id, auto bytes) {
    if (bytes) by_blob[id] = VariablesIn(id, bytes);
    if (!bytes) large.push_back(id);
  });
  for (const std::string& id : large) by_blob[id] = VariablesIn(id, std::nullopt);

  Strings leaks;
  for (const auto& [path, before, after] : changes) {
    Strings variables = by_blob[after.id];
    if (!before.exists()) secrets_.Find(path, variables);
    if (variables.empty()) continue;
    const std::string leak = LeakText(variables, OneLine(secrets_.Mask(path)));
    if (!Has(leaks, leak)) leaks.push_back(leak);
  }
  return leaks;
}

Strings LeakSearch::VariablesIn(const std::string& blob,
                                std::optional<std::string_view> bytes) const {
  Strings variables;
  std::string pending;
  const auto search = [&](std::string_view more) {
    secrets_.FindSettled(pending.append(more), variables);
  };
  if (!bytes) {
    git_.Run({"cat-file", "blob", blob}, {.on_output = search});
    return variables;
  }
  secrets_.Find(*bytes, variables);
  if (const auto object = LfsObjectOf(git_, *bytes))
    Descriptor::Open(*object, O_RDONLY).ReadAll(search);
  return variables;
}

Strings LeakSearch::InMessages(const Strings& range) const {
  if (secrets_.empty()) return {};
  Strings leaks;
  for (const auto& [commit, text] : git::MessagesIn(git_, range)) {
    Strings variables;
    secrets_.Find(text, variables);
    if (!variables.empty())
      leaks.push_back(LeakText(variables, "the message of the commit " + git::Abbreviated(commit)));
  }
  return leaks;
}

Strings LeaksIn(const git::Git& git, const Masker& secrets, const git::Unpushed& unpushed) {
  if (secrets.empty() || unpushed.commits.empty()) return {};
  const LeakSearch search(git, secrets, unpushed.boundary);
  Strings leaks = search.InFiles(git::ChangesInCommits(git, unpushed.range));
  std::ranges::copy(search.InMessages(unpushed.range), std::back_inserter(leaks));
  return leaks;
}

void RequireNoLeak(const git::Git& git, const Masker& secrets, const std::string& commit) {
  if (secrets.empty()) return;
  const Strings leaks = LeaksIn(git, secrets, git::UnpushedUpTo(git, commit));
  if (leaks.empty()) return;
  throw Refused("nothing was pushed, because " + Summarize(leaks),
                fmt::format("take the secret out of the files, and out of any commit that is not "
                            "pushed yet, in {}; then run the command again",
                            git.directory().string()));
}

}  // namespace bottega::proof
