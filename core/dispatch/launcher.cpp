#include "core/dispatch/launcher.hpp"

#include <fcntl.h>

#include <fmt/core.h>

#include "core/dispatch/refused_writes.hpp"
#include "core/process/command.hpp"
#include "core/process/relay.hpp"

namespace bottega {
namespace {

constexpr double kSecondsToCheck = 60;

/// The user's own come first. A repository can name one, but never supply it.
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

/// A line for each path. A later one overrides those before it.
std::string LauncherPaths(const JobSite& site, const Launching& launching,
                          const fs::path& worktree) {
  const Paths& paths = site.context.paths;
  const PathRules emptied = site.protection.RulesFor(paths, launching.variables).emptied;
  std::string lines;
  const auto add = [&](const char* access, const std::string& path) {
    if (Contains(path, "\n")) {
      throw Refused("a launcher cannot be given a path with a line break: " + OneLine(path),
                    "rename it");
    }
    lines += fmt::format("{} {}\n", access, path);
  };
  for (const PathRule& rule :
       RulesForLauncher(site, launching.variables, launching.reach, worktree)) {
    const char* access = rule.access == Access::kWrite ? "write" : "read";
    add(Has(emptied, rule) ? "hide" : access, rule.path);
  }
  if (fs::exists(paths.secrets_file())) add("hide", fs::canonical(paths.secrets_file()));
  return lines;
}

/// Why nothing will limit where the job writes. Empty if something will, or if only the kernel
/// behind its launcher can tell.
std::string ObstacleToLimits(const JobSite& site, const Launching& launching) {
  if (launching.is_confined || IsLauncher(launching.launcher)) return {};
  if (launching.launcher == kNoLauncher) return "its launcher is \"none\"";
  return site.protection.Obstacle(site.context.reporter);
}

Ending LaunchBehind(const JobSite& site, const Launching& launching, const Job& job,
                    const Supervision& supervision) {
  const std::string& launcher = launching.launcher;
  const Paths& paths = site.context.paths;
  Job relay{.argv = {FindLauncher(paths, launcher), paths.program, kRelayFlag},
            .cwd = job.cwd,
            .environment = CurrentEnvironment()};
  // Never the job's own: a plugin may take those from files that an earlier agent could write.
  std::erase_if(relay.environment,
                [&](const auto& variable) { return !job.environment.contains(variable.first); });
  SetAll(relay.environment, launching.variables);
  relay.environment[kLauncherPaths] = LauncherPaths(site, launching, job.cwd);
  Ending ending = SuperviseThrough(relay, job, supervision, [&](std::string_view remark) {
    site.context.reporter.Progress(site.masker.Mask(OneLine(remark)));
  });
  if (ending.cause == EndCause::kLost) {
    ending.detail =
        fmt::format("the launcher \"{}\" {}", launcher, site.masker.Mask(ending.detail));
  }
  return ending;
}

/// `rules` are those that hold for the job, whatever enforces them.
Ending LaunchAndNoteRefusal(const JobSite& site, const Launching& launching, const Job& job,
                            const PathRules& rules, Supervision supervision) {
  WriteErrorFinder errors;
  for (Sink* sink : {&supervision.on_output, &supervision.on_error}) {
    if (!*sink) continue;
    *sink = [&errors, next = *sink](std::string_view bytes) {
      errors.Take(bytes);
      next(bytes);
    };
  }
  Ending ending = IsLauncher(launching.launcher) ? LaunchBehind(site, launching, job, supervision)
                                                 : Supervise(job, supervision);
  if (ending.confinement == Confinement::kNone && !launching.is_confined) return ending;
  constexpr int kExitNotExecutable = 126;  // That is a "permission denied" too.
  if (ending.exit_code == kExitNotExecutable) return ending;
  ending.refused_write = site.masker.Mask(
      NoticeOfRefusedWrite(errors.Finish(), rules, ending.confinement == Confinement::kLandlock,
                           site.context.paths.config_file()));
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

Ending Launch(const JobSite& site, const Launching& launching, Job job, Supervision supervision) {
  supervision.lock = site.lock.keepers_half();
  // Were its .git deleted, git would otherwise work on a repository further up.
  std::string& ceilings = job.environment["GIT_CEILING_DIRECTORIES"];
  ceilings = fs::path(job.cwd).parent_path().string() + (ceilings.empty() ? "" : ":") + ceilings;
  Launching own = launching;
  if (launching.launcher != kNoLauncher) CopyGlobalGitSettings(site.context.paths, own.reach, job);

  const std::string obstacle = ObstacleToLimits(site, own);
  const PathRules rules =
      obstacle.empty() ? RulesForKeeper(site, own.variables, own.reach, job.cwd) : PathRules{};
  if (!own.is_confined) job.path_rules = rules;
  CheckoutGuard& guard = site.protection.checkout_guard();
  std::vector<CheckoutState> before;
  if (!obstacle.empty() || (IsLauncher(own.launcher) && !own.is_confined))
    before = guard.Save(site.context.reporter);

  Ending ending = LaunchAndNoteRefusal(site, own, job, rules, std::move(supervision));
  if (!obstacle.empty()) ending.unprotected = obstacle;
  if (ending.unprotected.empty() || ending.cause == EndCause::kInterrupted) return ending;
  for (const std::string& change : guard.ChangesSince(before))
    site.context.reporter.Warning("while an agent or a command ran that may write there, " +
                                  change);
  return ending;
}

engine::Stop StopForLost(const Ending& ending) {
  if (ending.host.empty()) return {stop::kLauncherFailed, ending.detail, "bottega doctor"};
  return {stop::kJobLost, ending.detail,
          "first make sure that it no longer runs on " + ending.host};
}

}  // namespace bottega
