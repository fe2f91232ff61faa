#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/process/command.hpp"
#include "core/system/error.hpp"
#include "core/system/files.hpp"

namespace bottega::git {

inline constexpr double kUsualTimeoutSeconds = 600;

struct Options {
  std::string input;
  Environment variables;       ///< Added to bottega's own.
  Environment settings;        ///< As `git -c` gives them.
  std::string remote;          ///< The remote that git talks to, for the message if it hangs.
  bool interruptible = false;  ///< For slow commands: network, hooks, checkouts.
  Sink on_output;
};

/// For a command under the repository's lock, which no hook may hold up.
Options WithoutHooks();

/// From here on, no git command of this process runs a hook.
void TurnHooksOff();
bool AreHooksOff();

/// What holds for every git command in one repository.
struct Rules {
  double timeout_seconds = kUsualTimeoutSeconds;
  fs::path hooks;  ///< The user's hooks folder, if a worktree would not find it by itself.
  bool signs_off = false;
  /// Removes from a command's environment what its hooks must not get.
  std::function<void(Environment&)> withhold_from_hooks;
};

/// Which failures of a git command mean "no". Any other is thrown, so that a damaged repository
/// does not pass for an answer.
enum class No {
  kExitOne,
  kAnyFailure,  ///< For a command that has no exit code of its own for "no".
};

class Reader;
class SettingsMemo;

/// Runs `git` in one directory, or reads the repository in process where the answer is the same.
class Git {
 public:
  explicit Git(fs::path directory, Rules rules = {})
      : directory_(std::move(directory)), rules_(std::move(rules)) {}

  /// For a checkout of the repository at `common_dir`, which can then be read in process.
  static Git OfRepository(fs::path checkout, const fs::path& common_dir);

  /// A Git with the same rules in another directory. `git_dir`, if given, belongs to another
  /// worktree of this repository, and is used instead of the .git in `directory`.
  Git In(fs::path directory, fs::path git_dir = {}) const;

  const fs::path& directory() const { return directory_; }
  const Rules& rules() const { return rules_; }
  Rules& rules() { return rules_; }
  /// The in-process reader. Null unless the repository is known.
  Reader* reader() const { return reader_.get(); }

  Completed Attempt(const Strings& args, const Options& options = {}) const;
  /// The output without its last line feed. Throws with git's own words on failure.
  std::string Run(const Strings& args, const Options& options = {}) const;
  /// Like Run, but returns nothing when git answers "no".
  std::optional<std::string> Ask(const Strings& args, No no = No::kExitOne) const;
  /// Like Ask, for a question whose answer depends only on git's settings.
  std::optional<std::string> AskSettings(const Strings& args, No no = No::kExitOne) const;

  /// The commit that `revision` names, if any.
  std::optional<std::string> FindCommit(const std::string& revision) const;
  std::string TreeOf(const std::string& commit) const;
  bool HasObject(const std::string& revision) const;
  /// Nothing for histories that share no commit.
  std::optional<std::string> MergeBase(const std::string& one, const std::string& other) const;
  bool IsAncestor(const std::string& ancestor, const std::string& descendant) const;
  /// How many commits `tip` has that `other` lacks.
  int CountAhead(const std::string& tip, const std::string& other) const;
  std::optional<std::string> ConfigValue(const std::string& key) const;

 private:
  /// As Reader::Resolve.
  std::optional<std::string> ResolveHere(const std::string& revision) const;
  std::optional<Strings> MergeBasesHere(const std::string& one, const std::string& other) const;
  Error FailureOf(const Strings& args, const Completed& completed) const;
  std::string WhyItHung(const Strings& args, const Options& options) const;

  fs::path directory_;
  fs::path git_dir_;
  Rules rules_;
  std::shared_ptr<Reader> reader_;
  std::shared_ptr<SettingsMemo> memo_;
};

/// A command ran past its timeout, which says nothing about the work.
class TimedOut : public Error {
 public:
  TimedOut(const std::string& command, const Completed& completed);
};

/// A list as git reads it from stdin with -z.
std::string NulTerminated(const Strings& items);

/// What a failed git said, with any password in a URL left out.
std::string ComplaintOf(const Completed& completed);
/// Whether git, or a hook of its, says that the disk is full.
bool LackedSpace(const Completed& completed);

/// Makes every git that runs in `environment` prefer this setting to those in its files.
void AddSetting(Environment& environment, const std::string& key, const std::string& value);

/// Drops the variables with which a git hook or alias that runs bottega would point every git
/// command at its own repository.
void ForgetInheritedRepository();

/// The first 12 digits, for messages.
std::string Abbreviated(const std::string& id);

}  // namespace bottega::git
