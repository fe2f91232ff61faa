#include "git.hpp"

#include <unistd.h>

#include <chrono>
#include <sstream>

namespace bottega::local {
namespace {

sdk::Error GitFailed(const sdk::RunResult& result) {
  return {BOTTEGA_UNAVAILABLE, "git failed: " + ComplaintOf(result),
          "fix that, then run the command again"};
}

int TimeoutOf(const sdk::Remote& remote) {
  constexpr int kDefaultSeconds = 600;
  return remote.git_timeout_seconds > 0 ? remote.git_timeout_seconds : kDefaultSeconds;
}

/// "push" or the like: the first word that is neither an option nor a setting.
std::string VerbIn(const sdk::Strings& args) {
  return *std::ranges::find_if(args, [](const std::string& word) {
    return !word.starts_with('-') && word.find('=') == std::string::npos;
  });
}

sdk::Error GitTimedOut(const std::string& verb, const std::string& address, int seconds) {
  return {BOTTEGA_UNAVAILABLE,
          "git " + verb + " for the remote " + address + " did not end within the git_timeout of " +
              std::to_string(seconds) + " s",
          "see what holds up that remote or its hooks, or raise \"git_timeout\" in bottega.json"};
}

bool IsOnThisMachine(const std::string& url) {
  return url.starts_with('/') || url.starts_with("file://");
}

/// The name brings the credentials and the push URL that `url` lacks. It will not do for a path,
/// which may be relative to the checkout.
bool GoesByName(const sdk::Remote& remote) { return !remote.host.empty() && !remote.name.empty(); }

}  // namespace

std::string AddressOf(const sdk::Remote& remote) {
  return GoesByName(remote) ? remote.name : remote.url;
}

sdk::Strings Split(const std::string& text, char separator) {
  sdk::Strings parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::string ComplaintOf(const sdk::RunResult& result) {
  constexpr std::size_t kMostWords = 60;
  std::istringstream words(result.err);
  std::string complaint;
  std::string word;
  for (std::size_t count = 0; count < kMostWords && words >> word; ++count) {
    complaint.append(count == 0 ? "" : " ").append(word);
  }
  return complaint;
}

sdk::RunResult Git::Attempt(sdk::RunRequest request, const std::string& address) const {
  const std::string verb = VerbIn(request.argv);
  request.argv.insert(request.argv.begin(), {"git", "--git-dir", remote_.git_dir});
  // Git takes the present folder for a checkout, whose attributes must not sway a merge.
  request.cwd = remote_.git_dir;
  request.env["LC_ALL"] = "C";
  if (::isatty(STDIN_FILENO) == 0) request.env["GIT_TERMINAL_PROMPT"] = "0";
  request.timeout_seconds = TimeoutOf(remote_);
  // The host has one status for a program that ran out of time, was cancelled or could not start.
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::seconds(request.timeout_seconds);
  try {
    sdk::RunResult result = host_.Run(request);
    if (result.exit_code == 0 || Clock::now() < deadline) return result;
  } catch (const sdk::Error&) {
    if (Clock::now() < deadline) throw;
  }
  throw GitTimedOut(verb, address.empty() ? AddressOf(remote_) : address, request.timeout_seconds);
}

std::string Git::Run(const sdk::RunRequest& request, const std::string& address) const {
  sdk::RunResult result = Attempt(request, address);
  if (result.exit_code != 0) throw GitFailed(result);
  if (result.out.ends_with('\n')) result.out.pop_back();
  return std::move(result.out);
}

std::vector<sdk::Strings> Git::List(const std::string& format, const sdk::Strings& args) const {
  sdk::Strings argv{"rev-list", "--no-commit-header", "--format=" + format};
  sdk::Append(argv, args);
  argv.emplace_back("--");
  std::vector<sdk::Strings> rows;
  for (const std::string& line : Split(Run({argv}), '\n')) rows.push_back(Split(line, ' '));
  return rows;
}

sdk::Strings Git::Tips(const std::string& address, const sdk::Strings& branches) const {
  sdk::Strings argv{"ls-remote", "--heads", "--", address};
  for (const std::string& branch : branches) argv.push_back("refs/heads/" + branch);
  sdk::Variables commits;
  for (const std::string& line : Split(Run({argv}, address), '\n')) {
    const sdk::Strings row = Split(line, '\t');
    commits[row.at(1)] = row.at(0);
  }
  sdk::Strings tips;
  for (const std::string& branch : branches) tips.push_back(commits["refs/heads/" + branch]);
  return tips;
}

bool Git::Has(const sdk::Strings& commits) {
  if (std::ranges::all_of(commits, [&](const auto& commit) { return present_.contains(commit); }))
    return true;
  // A fetch that was cut short can leave a commit without its files.
  sdk::Strings argv{"rev-list", "--quiet", "--objects", "--missing=allow-promisor"};
  // With --missing, a newer git passes over a bare id that it does not have.
  for (const std::string& commit : commits) argv.push_back(commit + "^{commit}");
  sdk::Append(argv, {"--not", "--all", "--"});
  if (Attempt({argv}).exit_code != 0) return false;
  present_.insert(commits.begin(), commits.end());
  return true;
}

void Git::Obtain(const std::string& address, const sdk::Strings& commits) {
  if (Has(commits)) return;
  sdk::Strings argv{"fetch", "--quiet", "--no-tags", "--no-write-fetch-head"};
  // Upkeep takes lock files, which fetches would meet side by side and a kill would leave behind.
  sdk::Append(argv, {"--no-auto-gc", "--no-write-commit-graph"});
  sdk::Append(argv, {"--no-recurse-submodules", "--", address});
  sdk::Append(argv, commits);
  Run({argv}, address);
  present_.insert(commits.begin(), commits.end());
}

// A push by name would move the clone's tracking refs, and fail a fetch that runs beside it. The
// URL may hold a password, so it stays out of argv.
sdk::RunResult Git::Push(const sdk::Strings& options, const sdk::Strings& refspecs) const {
  const std::string url = GoesByName(remote_)
                              ? Run({{"remote", "get-url", "--push", "--", remote_.name}})
                              : remote_.url;
  sdk::Strings argv{"--config-env=remote.bottega-landing.url=BOTTEGA_PUSH_URL", "push"};
  if (IsOnThisMachine(url)) {
    // `timeout` gives the receiving end a process group of its own. So a kill of ours leaves no
    // lock file in the remote, and a hook that hangs there is ended with all that it started.
    argv.push_back("--receive-pack=timeout " + std::to_string(TimeoutOf(remote_)) +
                   " git-receive-pack");
  }
  sdk::Append(argv, options);
  sdk::Append(argv, {"--", "bottega-landing"});
  sdk::Append(argv, refspecs);
  return Attempt({.argv = argv, .env = {{"BOTTEGA_PUSH_URL", url}}});
}

bool Git::IsAncestor(const std::string& ancestor, const std::string& descendant) const {
  return Attempt({{"merge-base", "--is-ancestor", ancestor, descendant}}).exit_code == 0;
}

std::vector<MergedTree> Git::MergeIntoEach(const sdk::Strings& bases,
                                           const std::string& head) const {
  if (bases.empty()) return {};
  sdk::RunRequest request{{"merge-tree", "--stdin", "--name-only", "--no-messages"}};
  for (const std::string& base : bases) request.input.append(base).append(" " + head + "\n");
  const sdk::RunResult result = Attempt(request);
  const bool is_unrelated = result.err.find("unrelated histories") != std::string::npos;
  if (result.exit_code != 0 && !is_unrelated) throw GitFailed(result);
  // Each merge prints 1 if it is clean, its tree, the paths in conflict, and an empty field.
  std::vector<MergedTree> trees;
  sdk::Strings fields;
  for (const std::string& field : Split(result.out, '\0')) {
    fields.push_back(field);
    if (!field.empty()) continue;
    trees.push_back(fields.front() == "1" ? MergedTree(fields.at(1)) : std::nullopt);
    fields.clear();
  }
  trees.resize(bases.size());
  return trees;
}

MergedTree Git::Merge(const std::string& base, const std::string& head) const {
  return MergeIntoEach({base}, head).front();
}

}  // namespace bottega::local
