#include "core/git/git.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

#include <fmt/core.h>

#include "core/git/reader.hpp"
#include "core/git/settings_memo.hpp"

namespace bottega::git {
namespace {

std::string WithoutLastLineFeed(std::string text) {
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

/// The hooks that each of bottega's commands can run, beside those for any ref or index.
Strings HooksOf(const Strings& args) {
  const std::string& command = args.at(0);
  if (command == "hook") return {args.at(3)};  // After "run" and "--ignore-missing".
  static const std::map<std::string, Strings> hooks{
      {"commit", {"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"}},
      {"merge", {"pre-merge-commit", "prepare-commit-msg", "commit-msg", "post-merge"}},
      {"push", {"pre-push"}}};
  return hooks.contains(command) ? hooks.at(command) : Strings{};
}

std::atomic<bool> are_hooks_off = false;

bool SkipsHooks(const Strings& args, const Options& options) {
  // `config` and `rev-parse` run no hook, and may be asking where the hooks are.
  if (args.at(0) == "config" || args.at(0) == "rev-parse") return false;
  // A command on a scratch index only inspects a worktree, and must not run that worktree's hooks.
  return AreHooksOff() || (options.variables.contains("GIT_INDEX_FILE") && HooksOf(args).empty());
}

}  // namespace

void TurnHooksOff() { are_hooks_off = true; }

bool AreHooksOff() { return are_hooks_off; }

Options WithoutHooks() { return {.settings = {{"core.hooksPath", "/dev/null"}}}; }

Git Git::OfRepository(fs::path checkout, const fs::path& common_dir) {
  Git git(std::move(checkout));
  git.reader_ = std::make_shared<Reader>(common_dir);
  git.memo_ = std::make_shared<SettingsMemo>(common_dir);
  return git;
}

Git Git::In(fs::path directory, fs::path git_dir) const {
  Git git = git_dir.empty() ? Git({}, rules_) : *this;
  git.directory_ = std::move(directory);
  git.git_dir_ = std::move(git_dir);
  return git;
}

Completed Git::Attempt(const Strings& args, const Options& options) const {
  Command command{.argv = {"git", "-C", directory_},
                  .input = options.input,
                  .timeout_seconds = rules_.timeout_seconds,
                  .interruptible = options.interruptible,
                  .on_output = options.on_output};
  command.argv.insert(command.argv.end(), args.begin(), args.end());
  Environment& environment = command.environment;
  if (rules_.withhold_from_hooks && !HooksOf(args).empty()) rules_.withhold_from_hooks(environment);
  // bottega reads git's messages. LC_ALL would also change the encoding that hooks work in.
  environment["LANGUAGE"] = "C";
  SetAll(environment, options.variables);
  if (!git_dir_.empty()) environment["GIT_DIR"] = git_dir_;
  if (!rules_.hooks.empty() && !HooksOf(args).empty())
    AddSetting(environment, "core.hooksPath", rules_.hooks);
  // The hooks of the tracker beads would load this worktree's old export over the user's issues.
  if (!HooksOf(args).empty()) environment["BD_IMPORT_AUTO"] = "false";
  for (const auto& [key, value] : options.settings) AddSetting(environment, key, value);
  if (SkipsHooks(args, options)) AddSetting(environment, "core.hooksPath", "/dev/null");
  if (::isatty(STDIN_FILENO) == 0) environment["GIT_TERMINAL_PROMPT"] = "0";
  Completed completed = RunCommand(command);
  if (!completed.timed_out) return completed;
  return {.exit_code = 128 + SIGTERM, .timed_out = true, .err = WhyItHung(args, options)};
}

std::string Git::WhyItHung(const Strings& args, const Options& options) const {
  Strings causes;
  if (!options.remote.empty()) causes.push_back("the remote " + options.remote);
  fs::path folder = rules_.hooks;
  if (folder.empty() && args.at(0) != "rev-parse")
    folder = directory_ / Trim(Attempt({"rev-parse", "--git-path", "hooks"}).out);
  Strings hooks = HooksOf(args);
  hooks.insert(hooks.end(), {"reference-transaction", "post-index-change"});
  for (const std::string& hook : hooks) {
    if (::access((folder / hook).c_str(), X_OK) == 0) causes.push_back("the hook " + hook);
  }
  return fmt::format("it was ended after {} s{}; \"git_timeout\" in bottega.json sets that limit",
                     rules_.timeout_seconds,
                     causes.empty() ? "" : ", waiting for " + Join(causes, " or "));
}

Error Git::FailureOf(const Strings& args, const Completed& completed) const {
  return Mendable(fmt::format("git {} failed in {}: {}", args.at(0), directory_.string(),
                              ComplaintOf(completed)),
                  LackedSpace(completed));
}

std::string Git::Run(const Strings& args, const Options& options) const {
  Completed completed = Attempt(args, options);
  if (!completed.ok()) throw FailureOf(args, completed);
  return WithoutLastLineFeed(std::move(completed.out));
}

std::optional<std::string> Git::Ask(const Strings& args, No no) const {
  Completed completed = Attempt(args);
  if (completed.timed_out) throw TimedOut(args.at(0), completed);
  if (completed.ok()) return WithoutLastLineFeed(std::move(completed.out));
  if (completed.exit_code == 1 || no == No::kAnyFailure) return std::nullopt;
  throw FailureOf(args, completed);
}

std::optional<std::string> Git::AskSettings(const Strings& args, No no) const {
  return memo_ ? memo_->Recall(args, [&] { return Ask(args, no); }) : Ask(args, no);
}

std::optional<std::string> Git::ResolveHere(const std::string& revision) const {
  return reader_ ? reader_->Resolve(revision, git_dir_) : std::nullopt;
}

std::optional<Strings> Git::MergeBasesHere(const std::string& one, const std::string& other) const {
  const auto first = ResolveHere(one);
  const auto second = ResolveHere(other);
  if (!first || !second) return std::nullopt;
  if (first->empty() || second->empty()) return Strings{};
  return reader_->MergeBases(*first, *second);
}

std::optional<std::string> Git::FindCommit(const std::string& revision) const {
  if (auto id = ResolveHere(revision + "^{commit}")) return id->empty() ? std::nullopt : id;
  return Ask({"rev-parse", "--quiet", "--verify", "--end-of-options", revision + "^{commit}"});
}

std::string Git::TreeOf(const std::string& commit) const {
  if (const auto id = ResolveHere(commit + "^{tree}"); id && !id->empty()) return *id;
  return Run({"rev-parse", "--verify", commit + "^{tree}"});
}

bool Git::HasObject(const std::string& revision) const {
  if (const auto id = ResolveHere(revision)) return !id->empty();
  const auto id = Ask({"rev-parse", "--quiet", "--verify", "--end-of-options", revision});
  return id && Ask({"cat-file", "-e", *id});
}

std::optional<std::string> Git::MergeBase(const std::string& one, const std::string& other) const {
  const auto bases = MergeBasesHere(one, other);
  if (!bases && (!FindCommit(one) || !FindCommit(other))) return std::nullopt;
  if (!bases || bases->size() > 1) return Ask({"merge-base", one, other});
  return bases->empty() ? std::nullopt : std::optional(bases->front());
}

bool Git::IsAncestor(const std::string& ancestor, const std::string& descendant) const {
  if (const auto bases = MergeBasesHere(ancestor, descendant))
    return Has(*bases, FindCommit(ancestor).value_or(""));
  return FindCommit(ancestor) && FindCommit(descendant) &&
         Ask({"merge-base", "--is-ancestor", ancestor, descendant});
}

int Git::CountAhead(const std::string& tip, const std::string& other) const {
  return std::stoi(Run({"rev-list", "--count", other + ".." + tip, "--"}));
}

std::optional<std::string> Git::ConfigValue(const std::string& key) const {
  return AskSettings({"config", "--get", key});
}

TimedOut::TimedOut(const std::string& command, const Completed& completed)
    : Error(Failed(fmt::format("git {} failed: {}", command, completed.err),
                   "mend that or raise the limit, then run the command again")) {}

std::string NulTerminated(const Strings& items) {
  std::string list;
  for (const std::string& item : items) list += item + '\0';
  return list;
}

std::string ComplaintOf(const Completed& completed) {
  const std::string words(Trim(completed.err + completed.out));
  if (words.empty()) return fmt::format("exit {}", completed.exit_code);
  return Clipped(WithoutCredentials(words), 4000);
}

bool LackedSpace(const Completed& completed) {
  return Contains(completed.err, "No space left") || Contains(completed.err, "Out of diskspace") ||
         Contains(completed.err, "quota exceeded");
}

void AddSetting(Environment& environment, const std::string& key, const std::string& value) {
  // One variable rather than GIT_CONFIG_KEY_n: a harness that hides names with KEY in them would
  // leave git unable to start.
  std::string& parameters = environment["GIT_CONFIG_PARAMETERS"];
  if (!parameters.empty()) parameters += " ";
  parameters += sdk::SingleQuoted(key) + "=" + sdk::SingleQuoted(value);
}

void ForgetInheritedRepository() {
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
                           "GIT_PREFIX", "GIT_OBJECT_DIRECTORY"}) {
    ::unsetenv(name);
  }
}

std::string Abbreviated(const std::string& id) { return id.substr(0, 12); }

}  // namespace bottega::git
