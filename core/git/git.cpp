#include "core/git/git.hpp"

#include <unistd.h>

#include <cstdlib>

#include <fmt/core.h>

namespace bottega::git {
namespace {

std::string WithoutLastLineFeed(std::string text) {
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

}  // namespace

Completed Git::Attempt(const Strings& args, const Options& options) const {
  Command command{.argv = {"git", "-C", directory_},
                  .input = options.input,
                  .timeout_seconds = options.timeout_seconds,
                  .interruptible = options.interruptible,
                  .on_output = options.on_output};
  command.argv.insert(command.argv.end(), args.begin(), args.end());
  SetAll(command.environment, options.variables);
  if (::isatty(STDIN_FILENO) == 0) command.environment["GIT_TERMINAL_PROMPT"] = "0";
  return RunCommand(command);
}

std::string Git::Run(const Strings& args, const Options& options) const {
  Completed completed = Attempt(args, options);
  if (completed.ok()) return WithoutLastLineFeed(std::move(completed.out));
  const bool full = Contains(completed.err, "No space left") ||
                    Contains(completed.err, "Out of diskspace") || Contains(completed.err, "quota");
  throw Failed(fmt::format("git {} failed in {}: {}", args.at(0), directory_.string(),
                           ComplaintOf(completed)),
               full ? "free some disk space, then run the command again; nothing was lost"
                    : "fix that, then run the command again");
}

std::optional<std::string> Git::Ask(const Strings& args) const {
  Completed completed = Attempt(args);
  if (!completed.ok()) return std::nullopt;
  return WithoutLastLineFeed(std::move(completed.out));
}

std::optional<std::string> Git::FindCommit(const std::string& revision) const {
  return Ask({"rev-parse", "--quiet", "--verify", "--end-of-options", revision + "^{commit}"});
}

std::string Git::TreeOf(const std::string& commit) const {
  return Run({"rev-parse", "--verify", commit + "^{tree}"});
}

bool Git::IsAncestor(const std::string& ancestor, const std::string& descendant) const {
  return Ask({"merge-base", "--is-ancestor", ancestor, descendant}).has_value();
}

int Git::CountAhead(const std::string& tip, const std::string& other) const {
  return std::stoi(Run({"rev-list", "--count", other + ".." + tip, "--"}));
}

std::optional<std::string> Git::ConfigValue(const std::string& key) const {
  return Ask({"config", "--get", key});
}

std::string ComplaintOf(const Completed& completed) {
  if (completed.timed_out) return "it did not finish in time";
  const std::string words(Trim(completed.err + completed.out));
  if (words.empty()) return fmt::format("exit {}", completed.exit_code);
  return Clipped(WithoutCredentials(words), 4000);
}

void ForgetInheritedRepository() {
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
                           "GIT_PREFIX", "GIT_OBJECT_DIRECTORY"}) {
    ::unsetenv(name);
  }
}

std::string Abbreviated(const std::string& id) { return id.substr(0, 12); }

}  // namespace bottega::git
