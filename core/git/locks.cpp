#include "core/git/locks.hpp"

#include <chrono>
#include <fstream>
#include <thread>

#include "core/git/git_dir.hpp"
#include "core/process/child.hpp"
#include "core/system/clock.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/log.hpp"

namespace bottega::git {
namespace {

using namespace std::chrono_literals;

/// Editors and other programs change refs without git. None holds a lock for this long.
constexpr auto kLongestHold = 1s;

struct FoundLock {
  fs::path file;
  fs::file_time_type made;
  std::vector<fs::path> places;  ///< Where a git process that holds the lock would be working.
};

/// Other commands add and remove files meanwhile, so an error only ends the search.
template <class Iterator>
void FindLocks(const fs::path& folder, const std::vector<fs::path>& places,
               std::vector<FoundLock>& locks) {
  std::error_code gone;
  for (Iterator entry(folder, gone); !gone && entry != Iterator(); entry.increment(gone)) {
    if (!entry->path().native().ends_with(".lock")) continue;
    std::error_code released;
    locks.push_back({entry->path(), entry->last_write_time(released), places});
  }
}

std::vector<FoundLock> FindLocks(const Repository& repository) {
  const fs::path& common = repository.common_dir();
  std::vector<FoundLock> locks;
  std::vector<fs::path> everywhere{common, repository.primary()};
  for (const fs::path& git_dir : ListDirectory(common / "worktrees")) {
    const auto place = PlaceOf(git_dir);
    if (!place) continue;
    everywhere.push_back(*place);
    if (CheckoutBehind(git_dir)) FindLocks<fs::directory_iterator>(git_dir, {*place}, locks);
  }
  for (const char* refs : {"refs/heads", "refs/remotes", "refs/bottega", "reftable"})
    FindLocks<fs::recursive_directory_iterator>(common / refs, everywhere, locks);
  for (const char* name : {"packed-refs.lock", "packed-refs.new", "config.lock", "shallow.lock"}) {
    std::error_code absent;
    const fs::file_time_type made = fs::last_write_time(common / name, absent);
    if (!absent) locks.push_back({common / name, made, everywhere});
  }
  return locks;
}

/// The working directory of each running git, except long-lived ones that take no lock.
std::vector<fs::path> WhereGitsWork() {
  static const Strings readers{"cat-file",
                               "log",
                               "show",
                               "blame",
                               "diff",
                               "grep",
                               "shortlog",
                               "range-diff",
                               "help",
                               "fsmonitor--daemon",
                               "credential-cache--daemon"};
  std::vector<fs::path> places;
  for (const ProcessEntry& process : ListProcesses()) {
    const fs::path about = fs::path("/proc") / std::to_string(process.pid);
    std::ifstream command_line(about / "cmdline");
    Strings words;
    for (std::string word; std::getline(command_line, word, '\0');) words.push_back(word);
    if (words.empty() || fs::path(words[0]).filename() != "git") continue;
    if (std::ranges::find_first_of(words, readers) != words.end()) continue;
    std::error_code gone;
    places.push_back(fs::read_symlink(about / "cwd", gone));
  }
  return places;
}

bool AnyWorksIn(const std::vector<fs::path>& gits, const std::vector<fs::path>& places) {
  return std::ranges::any_of(places, [&](const fs::path& place) {
    return std::ranges::any_of(gits, [&](const fs::path& git) { return IsWithin(git, place); });
  });
}

}  // namespace

Completed AttemptBesideOthers(const std::function<Completed()>& attempt) {
  Completed completed = attempt();
  for (auto pause = 5ms; pause < 2s; pause *= 2) {
    const bool tripped =
        Contains(completed.err, "cannot lock ref") || Contains(completed.err, "worktrees/");
    if (completed.ok() || !tripped) break;
    std::this_thread::sleep_for(pause);
    completed = attempt();
  }
  return completed;
}

void RemoveStaleLocks(const Repository& repository) {
  const std::vector<FoundLock> locks = FindLocks(repository);
  if (locks.empty()) return;
  const auto newest = std::ranges::max(locks, {}, &FoundLock::made).made;
  const auto age = std::max(fs::file_time_type::clock::now() - newest, 0ns);
  std::this_thread::sleep_for(kLongestHold - age);
  const std::vector<fs::path> gits = WhereGitsWork();
  for (const FoundLock& lock : locks) {
    std::error_code released;
    const bool is_same = fs::last_write_time(lock.file, released) == lock.made;
    if (!is_same || AnyWorksIn(gits, lock.places)) continue;
    LogDebug("removing the stale {}", lock.file.string());
    fs::remove(lock.file, released);
  }
}

void AwaitGitIn(const Git& worktree) {
  const Deadline deadline = Deadline::After(worktree.rules().timeout_seconds);
  while (AnyWorksIn(WhereGitsWork(), {worktree.directory()}) && !deadline.passed()) {
    ThrowIfInterrupted();
    std::this_thread::sleep_for(50ms);
  }
}

}  // namespace bottega::git
