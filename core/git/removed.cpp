#include "core/git/removed.hpp"

#include <array>
#include <set>

#include "core/git/reader.hpp"
#include "core/git/remote.hpp"
#include "core/system/hash.hpp"

namespace bottega::git {
namespace {

/// What any of `former` holds and `tip` lacks, newest first. This clone may lack some of `former`.
Strings CommitsLost(const Git& git, Strings former, const std::string& tip) {
  std::erase(former, "");
  std::erase(former, tip);
  if (former.empty()) return {};
  former.push_back("^" + tip);
  if (git.reader() != nullptr) {
    if (auto commits = git.reader()->CommitsIn(former)) return *commits;
  }
  const Options range{.input = Join(former, "\n") + "\n"};
  return Split(git.Run({"rev-list", "--ignore-missing", "--stdin"}, range), '\n');
}

Strings IdsInFile(const fs::path& file) {
  return fs::is_regular_file(file) ? IdsAfter("", ReadBytes(file)) : Strings{};
}

Strings TipsInReflog(const Repository& repository, const std::string& ref) {
  if (fs::exists(repository.common_dir() / "reftable"))
    return Split(
        repository.git().Ask({"rev-list", "--walk-reflogs", ref}, No::kAnyFailure).value_or(""),
        '\n');
  // Each line starts with the id that the ref had before.
  return IdsInFile(repository.common_dir() / "logs" / ref);
}

}  // namespace

Strings IdsAfter(std::string_view prefix, std::string_view text) {
  constexpr std::array<std::size_t, 2> kIdSizes{40, 64};
  Strings ids;
  for (const std::string& line : Split(text, '\n')) {
    if (!line.starts_with(prefix)) continue;
    std::string id = line.substr(prefix.size());
    id.resize(std::min(id.find_first_not_of("0123456789abcdef"), id.size()));
    const bool names_nothing = id.find_first_not_of('0') == std::string::npos;
    if (Has(kIdSizes, id.size()) && !names_nothing) ids.push_back(id);
  }
  return ids;
}

FetchedByJobs::FetchedByJobs(const Repository& repository, const std::string& tracking)
    : all_(repository.private_dir() / "fetches" / (Sha256(tracking) + ".by-jobs")),
      past_(all_.string() + ".past") {}

void FetchedByJobs::Add(const Strings& tips) const {
  fs::create_directories(all_.parent_path());
  const FileLock lock(all_.string() + ".lock");
  Strings all = All();
  for (const std::string& tip : tips) {
    if (!Has(all, tip)) all.push_back(tip);
  }
  WriteFile(all_, Join(all, "\n") + "\n");
}

Strings FetchedByJobs::All() const { return IdsInFile(all_); }

Strings FetchedByJobs::Past() const { return IdsInFile(past_); }

void FetchedByJobs::MarkPast(const Strings& tips) const {
  if (tips != Past()) WriteFile(past_, Join(tips, "\n") + "\n");
}

Strings RemovedForks(const Git& git, const Strings& former, const std::string& tip,
                     const std::string& head) {
  const std::set<std::string> once_held(former.begin(), former.end());
  Strings examined;
  Strings forks;
  for (const std::string& commit : CommitsLost(git, former, tip)) {
    const auto holds_it = [&](const std::string& newer) { return git.IsAncestor(commit, newer); };
    if (!once_held.contains(commit) || std::ranges::any_of(examined, holds_it)) continue;
    examined.push_back(commit);
    const auto fork = git.MergeBase(commit, head);
    if (fork && !git.IsAncestor(*fork, tip) && !Has(forks, *fork)) forks.push_back(*fork);
  }
  return forks;
}

Strings LostForks(const Repository& repository, const RemoteBranch& branch, Strings recorded,
                  const std::string& head) {
  const std::string ref = TrackingRef(branch.remote, branch.name);
  std::ranges::move(TipsInReflog(repository, ref), std::back_inserter(recorded));
  std::ranges::move(FetchedByJobs(repository, ref).Past(), std::back_inserter(recorded));
  return RemovedForks(repository.git(), recorded, branch.tip, head);
}

}  // namespace bottega::git
