#include "core/git/removed.hpp"

#include <array>
#include <set>

#include <fmt/core.h>

#include "core/git/reader.hpp"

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

Strings FormerTipsOf(const Repository& repository, const std::string& remote,
                     const std::string& branch) {
  const std::string ref = fmt::format("refs/remotes/{}/{}", remote, branch);
  if (fs::exists(repository.common_dir() / "reftable"))
    return Split(repository.git().Ask({"rev-list", "--walk-reflogs", ref}).value_or(""), '\n');
  const fs::path log = repository.common_dir() / "logs" / ref;
  if (!fs::is_regular_file(log)) return {};
  return IdsAfter("", ReadBytes(log));  // Each line starts with the id that the ref had before.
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

}  // namespace bottega::git
