#include "core/floors/tests.hpp"

#include <fmt/core.h>

#include "core/dispatch/launcher.hpp"
#include "core/dispatch/provision.hpp"
#include "core/git/worktree.hpp"
#include "core/system/interrupt.hpp"

namespace bottega::floors {
namespace {

using engine::Answer;
using engine::FloorChecked;

void Interpret(const Ending& ending, const ShellCommand& command, FloorChecked& checked) {
  const auto conclude = [&](Answer answer, const char* label, const std::string& what) {
    checked.answer = answer;
    checked.label = label;
    checked.detail = fmt::format("`{}` {}", command.line, what);
  };
  if (ending.cause == EndCause::kTimedOut) {
    conclude(Answer::kRefuse, "tests-failed",
             fmt::format("timed out after {} s", command.timeout_seconds));
  } else if (ending.exit_code == 0) {
    conclude(Answer::kPass, "passed", "passed");
  } else if (ending.exit_code == 126 || ending.exit_code == 127) {
    conclude(Answer::kEscalate, "cannot-start",
             fmt::format("cannot start (exit {}); see {}", ending.exit_code, checked.log));
  } else {
    conclude(Answer::kRefuse, "tests-failed", fmt::format("failed (exit {})", ending.exit_code));
  }
}

}  // namespace

FloorChecked TestFloor::Check(const std::string& floor) {
  const ShellCommand command = CommandFor(floor, ChangedFiles(floor, "ACMT"));
  // The tree does not show what changed inside an inner repository.
  const std::string tree = in_.workspace.nested().empty() ? in_.workspace.Current().tree : "";
  return Prove(floor, command, tree, [&] { return RunOnce(floor, command); });
}

FloorChecked TestFloor::CheckFresh(const std::string& commit, const std::string& tree) {
  const ShellCommand command = CommandFor(kTests, {});
  return Prove(kFreshTests, command, tree, [&] {
    if (HoldsOnly(tree)) return RunOnce(kFreshTests, command);
    FloorChecked checked = RunElsewhere(kFreshTests, command, commit, tree);
    checked.subject = tree;
    checked.detail += " in a fresh checkout, without ignored files";
    return checked;
  });
}

bool TestFloor::HoldsOnly(const std::string& tree) const {
  return in_.workspace.Current().tree == tree && in_.workspace.nested().empty() &&
         in_.workspace.git().Run({"ls-files", "--others", "--directory"}).empty();
}

FloorChecked TestFloor::Prove(const std::string& floor, const ShellCommand& command,
                              const std::string& tree, const std::function<FloorChecked()>& run) {
  bool has_failed = false;
  for (const FloorChecked& earlier : in_.history) {
    const bool is_same = earlier.floor == floor && earlier.command == command.line;
    if (!is_same || earlier.subject != tree) continue;
    if (earlier.answer == Answer::kPass) return earlier;
    has_failed = has_failed || earlier.answer == Answer::kRefuse;
  }

  Reporter& reporter = in_.site.context.reporter;
  reporter.Starting("testing: " + command.line);
  FloorChecked checked = run();
  if (checked.answer == Answer::kRefuse) {
    reporter.Progress(checked.detail + "; running it once more");
    has_failed = true;
    checked = run();
  }
  if (checked.answer == Answer::kPass && has_failed) {
    checked.label = "flaky";
    checked.detail += ", but it failed on the same work before: it is flaky";
    reporter.Warning(checked.detail);
  } else if (checked.answer == Answer::kRefuse && in_.record && FailsOnBase(floor)) {
    checked.detail += "; it fails on the base too, without this work";
    reporter.Warning(checked.detail + " (--waive-tests lifts the floor)");
  } else {
    reporter.Progress(checked.detail);
  }
  return checked;
}

Strings TestFloor::ChangedFiles(const std::string& floor, const std::string& changes) const {
  if (floor != kQuickTests) return {};
  return git::ChangedPaths(in_.workspace.git(), in_.base_commit, in_.workspace.Current().tree,
                           changes);
}

ShellCommand TestFloor::CommandFor(const std::string& floor, Strings files) const {
  ShellCommand command{.line = in_.settings.test_cmd,
                       .timeout_seconds = in_.settings.test_timeout,
                       .launcher = in_.settings.test_launcher};
  if (floor != kQuickTests) return command;
  command.line = in_.settings.quick_test_cmd;
  command.arguments = std::move(files);
  for (std::string& file : command.arguments) {
    if (file.starts_with('-')) file.insert(0, "./");  // Or it would be read as an option.
  }
  return command;
}

FloorChecked TestFloor::RunOnce(const std::string& floor, const ShellCommand& command) {
  return RunIn(in_.workspace, floor, command);
}

FloorChecked TestFloor::RunIn(Workspace& workspace, const std::string& floor,
                              ShellCommand command) {
  command.log = NewLog(floor);
  FloorChecked checked{.floor = floor,
                       .subject = workspace.Current().tree,
                       .command = command.line,
                       .log = command.log};
  ending_ = RunShell(in_.site, workspace, command);
  Interpret(ending_, command, checked);
  return checked;
}

bool TestFloor::FailsOnBase(const std::string& floor) {
  // The base lacks the new files, and a quick command given those would fail for that alone.
  const ShellCommand command = CommandFor(floor, ChangedFiles(floor, "MT"));
  if (floor == kQuickTests && command.arguments.empty()) return false;
  const std::string base_tree = in_.workspace.git().TreeOf(in_.base_commit);
  for (const FloorChecked& earlier : in_.history) {
    const bool is_same = earlier.floor == kBaseTests && earlier.command == command.line;
    if (is_same && earlier.subject == base_tree) return earlier.answer == Answer::kRefuse;
  }
  in_.site.context.reporter.Progress("trying it on the base");
  FloorChecked checked = RunElsewhere(kBaseTests, command, in_.base_commit);
  checked.subject = base_tree;
  in_.record(checked);
  return checked.answer == Answer::kRefuse;
}

FloorChecked TestFloor::RunElsewhere(const std::string& floor, const ShellCommand& command,
                                     const std::string& commit, const std::string& tree) {
  const git::Repository& repository = in_.site.repository;
  const Placement placement{.path = BaseWorktreeOf(in_.workspace.path()),
                            .start = commit,
                            .tree = tree,
                            .refs = in_.refs,
                            .setup_log = NewLog("base-setup")};
  git::RemoveWorktree(repository, placement.path);
  FloorChecked checked{.floor = floor, .label = "cannot-start", .command = command.line};
  try {
    Workspace base = OpenWorkspace(in_.site, placement);
    checked = RunIn(base, floor, command);
  } catch (const LauncherError&) {
    git::RemoveWorktree(repository, placement.path);
    throw;
  } catch (const Error& error) {
    checked.detail = OneLine(error.what());
  }
  git::RemoveWorktree(repository, placement.path);
  if (Interrupted()) throw InterruptedError();
  return checked;
}

fs::path TestFloor::NewLog(const std::string& floor) const {
  fs::create_directories(in_.log_dir);
  fs::path log = in_.log_dir / (floor + ".log");
  for (int n = 2; fs::exists(log); ++n) log = in_.log_dir / fmt::format("{}-{}.log", floor, n);
  return log;
}

fs::path BaseWorktreeOf(const fs::path& worktree) { return worktree.string() + ".base"; }

}  // namespace bottega::floors
