#include "core/dispatch/launcher.hpp"

#include <fcntl.h>

#include <fmt/core.h>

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
std::string PathRules(const JobSite& site, const Reach& reach, const fs::path& worktree) {
  const Paths& paths = site.context.paths;
  std::string rules;
  const auto add = [&](const char* access, const fs::path& path) {
    if (Contains(path.native(), "\n")) {
      throw Refused(
          "a launcher cannot be given a path with a line break: " + OneLine(path.native()),
          "rename it");
    }
    if (fs::exists(path)) rules += fmt::format("{} {}\n", access, fs::canonical(path).string());
  };
  for (const fs::path& path : {paths.program, paths.prefix() / "lib/bottega", paths.hooks(),
                               site.repository.checkout(), site.repository.common_dir()})
    add("read", path);
  add(reach.writes_worktree ? "write" : "read", worktree);
  for (const std::string& path : reach.writable) {
    if (path.ends_with('/')) fs::create_directories(path);
    add("write", path);
  }
  for (const std::string& path : reach.read_only) add("read", path);
  // Pointed at a git directory of the job's making, it would have bottega's git run any command.
  add("read", worktree / ".git");
  add("hide", paths.secrets_file());
  return rules;
}

/// Gives the job its mounts, or else the reason why it gets none.
std::string Protect(const JobSite& site, const Launching& launching, Job& job) {
  // Were its .git deleted, git would otherwise work on a repository further up.
  std::string& ceilings = job.environment["GIT_CEILING_DIRECTORIES"];
  ceilings = fs::path(job.cwd).parent_path().string() + (ceilings.empty() ? "" : ":") + ceilings;
  if (launching.is_confined) return {};
  std::string obstacle;
  if (launching.launcher == kNoLauncher) obstacle = "its launcher is \"none\"";
  if (launching.launcher.empty()) obstacle = site.protection.Obstacle(site.context.reporter);
  // What the kernel behind a launcher allows is known only afterwards.
  if (!obstacle.empty() || IsLauncher(launching.launcher))
    site.protection.SaveCheckout(site.context.clock.Now());
  if (!obstacle.empty()) return obstacle;
  Strings writable = launching.reach.writable;
  writable.push_back(site.context.paths.data);
  job.mounts = site.protection.MountsFor(job.cwd, writable);
  return {};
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
  relay.environment[kLauncherPaths] = PathRules(site, launching.reach, job.cwd);
  Ending ending = SuperviseThrough(relay, job, supervision, [&](std::string_view remark) {
    site.context.reporter.Progress(site.masker.Mask(OneLine(remark)));
  });
  if (ending.cause == EndCause::kLost) {
    ending.detail =
        fmt::format("the launcher \"{}\" {}", launcher, site.masker.Mask(ending.detail));
  }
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
  const std::string obstacle = Protect(site, launching, job);
  supervision.lock = site.lock.keepers_half();
  Ending ending = IsLauncher(launching.launcher) ? LaunchBehind(site, launching, job, supervision)
                                                 : Supervise(job, supervision);
  if (!obstacle.empty()) ending.unprotected = obstacle;
  return ending;
}

engine::Stop StopForLost(const Ending& ending) {
  if (ending.host.empty()) return {stop::kLauncherFailed, ending.detail, "bottega doctor"};
  return {stop::kJobLost, ending.detail,
          "first make sure that it no longer runs on " + ending.host};
}

}  // namespace bottega
