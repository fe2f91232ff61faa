#include "core/proof/suite.hpp"

#include <fmt/core.h>

#include "core/dispatch/launcher.hpp"
#include "core/dispatch/provision.hpp"
#include "core/git/worktree.hpp"
#include "core/system/interrupt.hpp"

namespace bottega::proof {
namespace {

void Interpret(const Ending& ending, const ShellCommand& command, Proof& proof) {
  const auto conclude = [&](Answer answer, const char* label, const std::string& what) {
    proof.answer = answer;
    proof.label = label;
    proof.detail = fmt::format("`{}` {}", command.line, what);
  };
  if (ending.cause == EndCause::kTimedOut) {
    conclude(Answer::kRefuse, "tests-failed",
             fmt::format("timed out after {} s", command.timeout_seconds));
  } else if (ending.exit_code == 0) {
    conclude(Answer::kPass, "passed", "passed");
  } else if (ending.exit_code == 126 || ending.exit_code == 127) {
    conclude(Answer::kEscalate, "cannot-start",
             fmt::format("cannot start (exit {}); see {}", ending.exit_code, proof.log));
  } else {
    conclude(Answer::kRefuse, "tests-failed", fmt::format("failed (exit {})", ending.exit_code));
  }
}

}  // namespace

Proof Suite::Check(const std::string& floor) {
  const ShellCommand command = CommandOn(floor, "ACMT");
  // The tree does not show what changed inside an inner repository.
  const std::string tree = trial_.workspace.nested().empty() ? trial_.workspace.Current().tree : "";
  return Prove(floor, command, tree, [&] { return RunOnce(floor, command); });
}

Proof Suite::CheckFresh(const std::string& commit) {
  const Snapshot now = trial_.workspace.Current();
  const std::string tree = commit.empty() ? now.tree : trial_.workspace.TreeOf(commit);
  const ShellCommand command = CommandFor(kTests, {});
  return Prove(kFreshTests, command, tree, [&] {
    if (HoldsOnly(tree)) return RunOnce(kFreshTests, command);
    Proof proof = RunElsewhere(kFreshTests, command, commit.empty() ? now.head : commit, tree);
    proof.subject = tree;
    proof.detail += " in a fresh checkout, without ignored files";
    return proof;
  });
}

bool Suite::HoldsOnly(const std::string& tree) const {
  return trial_.workspace.Current().tree == tree && trial_.workspace.nested().empty() &&
         trial_.workspace.git().Run({"ls-files", "--others", "--directory"}).empty();
}

Proof Suite::Prove(const std::string& floor, const ShellCommand& command, const std::string& tree,
                   const std::function<Proof()>& run) {
  if (command.line.empty()) return {.label = "cannot-start", .detail = "no test_cmd is set"};
  bool has_failed = false;
  for (const Proof& earlier : trial_.history) {
    const bool is_same = earlier.floor == floor && earlier.command == command.line;
    if (!is_same || earlier.subject != tree) continue;
    if (earlier.passes()) return earlier;
    has_failed = has_failed || earlier.refuses();
  }

  Reporter& reporter = trial_.site.context.reporter;
  reporter.Starting("testing: " + command.line);
  Proof proof = run();
  if (proof.refuses()) {
    reporter.Progress(proof.detail + "; running it once more");
    has_failed = true;
    proof = run();
  }
  if (proof.answer == Answer::kEscalate) {
    if (const auto on_base = CommandOnBase(floor)) proof = Blame(proof, *on_base);
  }
  if (proof.passes() && has_failed) {
    proof.label = "flaky";
    proof.detail += ", but it failed on the same work before: it is flaky";
    reporter.Warning(proof.detail);
  } else if (proof.refuses() && proof.subject != BaseTree() && FailsOnBase(floor)) {
    proof.detail += "; it fails on the base too, without this work";
    reporter.Warning(proof.detail + trial_.way_past_red_base);
  } else {
    reporter.Progress(proof.detail);
  }
  return proof;
}

Proof Suite::Blame(Proof proof, const ShellCommand& on_base) {
  if (proof.answer != Answer::kEscalate || proof.subject == BaseTree()) return proof;
  const Proof there = RunElsewhere(kBaseTests, on_base, trial_.site.base.commit);
  if (there.answer == Answer::kEscalate) return proof;
  proof.answer = Answer::kRefuse;
  proof.label = "tests-failed";
  proof.detail += "; it starts on the base, without this work";
  return proof;
}

/// The quick command is given the files that have one of these `changes`.
ShellCommand Suite::CommandOn(const std::string& floor, const std::string& changes) const {
  if (floor != kQuickTests) return CommandFor(floor, {});
  return CommandFor(floor, git::ChangedPaths(trial_.workspace.git(), trial_.site.base.commit,
                                             trial_.workspace.Current().tree, changes));
}

ShellCommand Suite::CommandFor(const std::string& floor, Strings files) const {
  ShellCommand command{.line = trial_.settings.test_cmd,
                       .timeout_seconds = trial_.settings.test_timeout,
                       .launcher = trial_.settings.test_launcher};
  if (floor != kQuickTests) return command;
  command.line = trial_.settings.quick_test_cmd;
  command.arguments = std::move(files);
  for (std::string& file : command.arguments) {
    if (file.starts_with('-')) file.insert(0, "./");  // Or it would be read as an option.
  }
  return command;
}

Proof Suite::RunOnce(const std::string& floor, const ShellCommand& command) {
  return RunIn(trial_.workspace, floor, command);
}

Proof Suite::RunIn(Workspace& workspace, const std::string& floor, ShellCommand command) {
  command.log = NewLog(floor);
  Proof proof{.floor = floor,
              .subject = workspace.Current().tree,
              .command = command.line,
              .log = command.log};
  ending_ = RunShell(trial_.site, workspace, command);
  Interpret(ending_, command, proof);
  return proof;
}

/// The base lacks the new files. A quick command would fail for those alone, and shows nothing
/// without any.
std::optional<ShellCommand> Suite::CommandOnBase(const std::string& floor) const {
  ShellCommand command = CommandOn(floor, "MT");
  if (floor == kQuickTests && command.arguments.empty()) return std::nullopt;
  return command;
}

bool Suite::FailsOnBase(const std::string& floor) {
  const std::optional<ShellCommand> on_base = CommandOnBase(floor);
  if (!on_base) return false;
  const ShellCommand& command = *on_base;
  for (const Proof& earlier : trial_.history) {
    const bool is_same = earlier.command == command.line && earlier.subject == BaseTree();
    if (is_same && (earlier.floor == kBaseTests || earlier.passes())) return earlier.refuses();
  }
  trial_.site.context.reporter.Progress("trying it on the base");
  Proof proof = RunElsewhere(kBaseTests, command, trial_.site.base.commit);
  proof.subject = BaseTree();
  trial_.record(proof);
  return proof.refuses();
}

Proof Suite::RunElsewhere(const std::string& floor, const ShellCommand& command,
                          const std::string& commit, const std::string& tree) {
  const git::Repository& repository = trial_.site.repository;
  const Placement placement{.path = BaseWorktreeOf(trial_.workspace.path()),
                            .start = commit,
                            .tree = tree,
                            .refs = trial_.workspace.refs(),
                            .setup_log = NewLog("base-setup")};
  git::RemoveWorktree(repository, placement.path);
  Proof proof{.floor = floor, .label = "cannot-start", .command = command.line};
  try {
    Workspace base = OpenWorkspace(trial_.site, placement);
    proof = RunIn(base, floor, command);
  } catch (const LauncherError&) {
    git::RemoveWorktree(repository, placement.path);
    throw;
  } catch (const Error& error) {
    proof.detail = OneLine(error.what());
  }
  git::RemoveWorktree(repository, placement.path);
  if (Interrupted()) throw InterruptedError();
  return proof;
}

fs::path Suite::NewLog(const std::string& floor) const {
  fs::create_directories(trial_.log_dir);
  fs::path log = trial_.log_dir / (floor + ".log");
  for (int n = 2; fs::exists(log); ++n) log = trial_.log_dir / fmt::format("{}-{}.log", floor, n);
  return log;
}

fs::path BaseWorktreeOf(const fs::path& worktree) { return worktree.string() + ".base"; }

}  // namespace bottega::proof
