#include "core/dispatch/launcher.hpp"

#include <fcntl.h>

#include <fmt/core.h>

#include "core/dispatch/refused_writes.hpp"
#include "core/process/command.hpp"
#include "core/process/relay.hpp"

namespace bottega {
namespace {

constexpr double kSecondsToCheck = 60;

/// The user's launchers win over bundled ones. A repository can name one, but never supply it.
fs::path FindLauncher(const Paths& paths, const std::string& name) {
  Strings known;
  for (const fs::path& folder : {paths.config / "launchers", paths.profiles / "launchers"}) {
    for (const fs::path& file : ListDirectory(folder)) {
      if (file.filename() == name) return file;
      known.push_back(file.filename());
    }
  }
  throw Refused(fmt::format("there is no launcher \"{}\"", name),
                fmt::format("use one of: {}; or put your own in {}", Join(known, ", "),
                            (paths.config / "launchers").string()));
}

void RequireRunnable(const fs::path& program) {
  const std::string name = program.filename();
  if ((fs::status(program).permissions() & fs::perms::owner_exec) == fs::perms::none) {
    throw Refused(fmt::format("the launcher \"{}\" is not executable", name),
                  ShellLine({"chmod", "+x", program}));
  }
  std::string first_line;
  Descriptor::Open(program, O_RDONLY).ReadSome([&](std::string_view bytes) {
    first_line = bytes.substr(0, bytes.find('\n'));
  });
  if (first_line.starts_with(kByteOrderMark) ||
      (first_line.starts_with("#!") && first_line.ends_with('\r'))) {
    throw Refused(
        fmt::format("the launcher \"{}\" has Windows line ends or a byte-order mark", name),
        "save it without them: " + program.string());
  }
}

/// One line of access rules for each path. A later line overrides earlier ones.
std::string LauncherPaths(const JobContext& job, const Launching& launching,
                          const fs::path& worktree) {
  const Paths& paths = job.context.paths;
  const PathRules emptied = job.protection.RulesFor(paths, launching.variables).emptied;
  std::string lines;
  const auto add = [&](const char* access, const std::string& path) {
    if (Contains(path, "\n")) {
      throw Refused("a launcher cannot be given a path with a line break: " + OneLine(path),
                    "rename it");
    }
    lines += fmt::format("{} {}\n", access, path);
  };
  for (const PathRule& rule :
       RulesForLauncher(job, launching.variables, launching.reach, worktree)) {
    const char* access = rule.access == Access::kWrite ? "write" : "read";
    add(Has(emptied, rule) ? "hide" : access, rule.path);
  }
  if (fs::exists(paths.secrets_file())) add("hide", fs::canonical(paths.secrets_file()));
  return lines;
}

/// Why nothing will limit where the job writes. Empty if something will, or if only the kernel
/// behind its launcher can tell.
std::string ObstacleToLimits(const JobContext& job, const Launching& launching) {
  if (launching.is_confined || IsLauncher(launching.launcher)) return {};
  if (launching.launcher == kNoLauncher) return "its launcher is \"none\"";
  return job.protection.Obstacle(job.context.reporter);
}

Ending LaunchBehind(const JobContext& job, const Launching& launching, const Job& process,
                    const Supervision& supervision) {
  const std::string& launcher = launching.launcher;
  const Paths& paths = job.context.paths;
  Job relay{.argv = {FindLauncher(paths, launcher), paths.program, kRelayFlag},
            .cwd = process.cwd,
            .environment = CurrentEnvironment()};
  // Use none of the job's values: a plugin may read those from files that an agent could write.
  std::erase_if(relay.environment, [&](const auto& variable) {
    return !process.environment.contains(variable.first);
  });
  SetAll(relay.environment, launching.variables);
  relay.environment[kLauncherPaths] = LauncherPaths(job, launching, process.cwd);
  Ending ending = SuperviseThrough(relay, process, supervision, [&](std::string_view remark) {
    job.context.reporter.Progress(job.masker.Mask(OneLine(remark)));
  });
  if (ending.cause == EndCause::kLost) {
    ending.detail = fmt::format("the launcher \"{}\" {}", launcher, job.masker.Mask(ending.detail));
  }
  return ending;
}

/// `rules` are those that hold for the job, whatever enforces them.
Ending LaunchAndNoteRefusal(const JobContext& job, const Launching& launching, const Job& process,
                            const PathRules& rules, Supervision supervision) {
  WriteErrorFinder errors;
  for (Sink* sink : {&supervision.on_output, &supervision.on_error}) {
    if (!*sink) continue;
    *sink = [&errors, next = *sink](std::string_view bytes) {
      errors.Take(bytes);
      next(bytes);
    };
  }
  Ending ending = IsLauncher(launching.launcher)
                      ? LaunchBehind(job, launching, process, supervision)
                      : Supervise(process, supervision);
  if (ending.confinement == Confinement::kNone && !launching.is_confined) return ending;
  constexpr int kExitNotExecutable = 126;  // The shell reports this as "permission denied" too.
  if (ending.exit_code == kExitNotExecutable) return ending;
  ending.refused_write = job.masker.Mask(
      NoticeOfRefusedWrite(errors.Finish(), rules, ending.confinement == Confinement::kLandlock,
                           job.context.paths.config_file()));
  return ending;
}

}  // namespace

Strings CheckLauncher(const Paths& paths, const std::string& name, const Environment& variables) {
  if (!IsLauncher(name)) return {};
  const fs::path program = FindLauncher(paths, name);
  RequireRunnable(program);
  Command command{
      .argv = {program, "true"}, .timeout_seconds = kSecondsToCheck, .interruptible = true};
  SetAll(command.environment, variables);
  command.environment["BOTTEGA_LAUNCHER_CHECK"] = "1";
  const Completed checked = RunCommand(command);
  if (checked.ok()) return Split(checked.out, '\n');
  const std::string said = Clipped(OneLine(checked.err), 1000);
  const std::string how =
      checked.timed_out ? "it did not answer" : fmt::format("exit {}", checked.exit_code);
  throw Refused(fmt::format("the launcher \"{}\" cannot run: {}", name, said.empty() ? how : said),
                "mend that, then try it with: bottega doctor");
}

Ending Launch(const JobContext& job, const Launching& launching, Job process,
              Supervision supervision) {
  supervision.lock = job.lock.keepers_half();
  // If the worktree's .git were deleted, git would otherwise use a repository further up.
  std::string& ceilings = process.environment["GIT_CEILING_DIRECTORIES"];
  ceilings =
      fs::path(process.cwd).parent_path().string() + (ceilings.empty() ? "" : ":") + ceilings;
  Launching own = launching;
  if (launching.launcher != kNoLauncher)
    CopyGlobalGitSettings(job.context.paths, own.reach, process);

  const std::string obstacle = ObstacleToLimits(job, own);
  const PathRules rules =
      obstacle.empty() ? RulesForKeeper(job, own.variables, own.reach, process.cwd) : PathRules{};
  if (!own.is_confined) process.path_rules = rules;
  CheckoutGuard& guard = job.protection.checkout_guard();
  std::vector<CheckoutState> before;
  if (!obstacle.empty() || (IsLauncher(own.launcher) && !own.is_confined))
    before = guard.Save(job.context.reporter);

  Ending ending = LaunchAndNoteRefusal(job, own, process, rules, std::move(supervision));
  if (!obstacle.empty()) ending.unprotected = obstacle;
  if (ending.unprotected.empty() || ending.cause == EndCause::kInterrupted) return ending;
  for (const std::string& change : guard.ChangesSince(before))
    job.context.reporter.Warning("while an agent or a command ran that may write there, " + change);
  return ending;
}

engine::Stop StopForLost(const Ending& ending) {
  if (ending.host.empty()) return {stop::kLauncherFailed, ending.detail, "bottega doctor"};
  return {stop::kJobLost, ending.detail,
          "first make sure that it no longer runs on " + ending.host};
}

}  // namespace bottega
