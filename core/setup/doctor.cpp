#include "core/setup/doctor.hpp"

#include <unistd.h>

#include <cstring>
#include <set>
#include <sstream>

#include <fmt/core.h>

#include "core/atdd/pipeline.hpp"
#include "core/campaign/manifest.hpp"
#include "core/dispatch/launcher.hpp"
#include "core/dispatch/opening.hpp"
#include "core/forge/forge.hpp"
#include "core/forge/tracker.hpp"
#include "core/git/base.hpp"
#include "core/git/branches.hpp"
#include "core/git/remote.hpp"
#include "core/git/repository.hpp"
#include "core/node/briefing.hpp"
#include "core/setup/job_limits.hpp"
#include "core/system/amounts.hpp"

namespace bottega {
namespace {

std::string CheckGit() {
  constexpr std::pair kOldest{2, 39};
  const std::string answer(Trim(RunCommand({.argv = {"git", "--version"}}).out));
  std::istringstream words(
      answer.substr(std::min(answer.find_first_of("0123456789"), answer.size())));
  std::pair version{0, 0};
  char dot = 0;
  words >> version.first >> dot >> version.second;
  if (version >= kOldest) return answer;
  throw Refused(answer + " is too old",
                fmt::format("install git {}.{} or later", kOldest.first, kOldest.second));
}

std::string CheckWritable(const fs::path& data) {
  constexpr std::uintmax_t kLeastFree = 50 * kMebibyte;
  fs::path existing = data;
  while (!fs::exists(existing)) existing = existing.parent_path();
  if (!fs::is_directory(existing) || ::access(existing.c_str(), W_OK) != 0) {
    throw Refused(fmt::format("{} cannot be made or written, because of {}", data.string(),
                              existing.string()),
                  "make that a folder that you can write in");
  }
  if (fs::space(existing).available < kLeastFree) {
    throw Refused("the disk that holds " + data.string() + " is nearly full",
                  "free some disk space");
  }
  return data;
}

std::string CheckRole(Context& context, Agents& agents, const std::string& name,
                      const std::string& profile) {
  const Agent& agent = agents.Get(profile);
  CheckPrompt(context.paths, name);
  if (agent.probe.signed_in == false) {
    throw Refused(agent.profile.harness + " is not signed in", agent.probe.sign_in_hint);
  }
  const std::string& way = agent.probe.signed_in_with;
  return fmt::format("{} ({} {}, {}, effort {}){}", profile, agent.profile.harness,
                     agent.probe.version, agent.profile.model, agent.profile.effort,
                     way.empty() ? "" : ", signed in with " + way);
}

std::string CheckLocks(Plugins& plugins) {
  Strings locks;
  for (const PinFile& lock : plugins.locks()) locks.push_back(lock.path);
  return locks.empty() ? "none is in force, so any installed plugin may run" : Join(locks, ", ");
}

std::optional<Diagnosis> WarningOfAge(const Agent& agent) {
  const sdk::Probe& probe = agent.probe;
  if (::strverscmp(probe.version.c_str(), probe.tested_version.c_str()) >= 0) return std::nullopt;
  return Diagnosis{agent.profile.harness, Health::kWarning,
                   fmt::format("{} is older than {}, and may lack options that its roles depend on",
                               probe.version, probe.tested_version),
                   "upgrade the agent"};
}

std::string CheckBase(git::Repository repository, const Settings& settings) {
  constexpr double kSecondsToAnswer = 30;
  repository.Prefer({.timeout_seconds = std::min(settings.git_timeout, kSecondsToAnswer)});
  const git::Git& git = repository.git();
  const std::string base = git::ChooseBase(repository, settings.base);
  const std::string remote = git::BaseRemote(git);
  const std::string url = git::UrlsOf(git, remote).front().text;
  const Completed listed =
      git.Attempt({"ls-remote", "--exit-code", "--", remote, "refs/heads/" + base},
                  {.remote = remote, .interruptible = true});
  if (listed.ok()) return fmt::format("{} on {}", base, url);
  if (listed.exit_code == 2) {
    throw Refused(fmt::format("{} has no branch {}", remote, base),
                  ShellLine({"git", "push", "-u", remote, base}));
  }
  throw Refused(
      fmt::format("git cannot read {}: {}", url, Split(git::ComplaintOf(listed), '\n').front()),
      "check the address and your credentials, until this works: " +
          ShellLine({"git", "ls-remote", remote}));
}

/// A token that cannot read checks would otherwise fail only once work is pushed.
std::string CheckChecks(const git::Repository& repository, const Settings& settings,
                        const Forge& forge) {
  const std::string base = git::ChooseBase(repository, settings.base);
  const std::string tip = git::RequireOnRemote(repository, forge.base_remote(), base);
  return fmt::format("{} on the tip of {}", forge.ChecksOn(tip).size(), base);
}

/// The program that a shell line starts with, if that is a plain name and the shell cannot find it.
std::optional<std::string> MissingProgramOf(const std::string& line) {
  const std::string word = line.substr(0, line.find_first_of(" \t\n;&|"));
  // A whole assignment, with no quote or substitution left open, may stand before the program.
  const bool is_assignment = Contains(word, "=") && std::ranges::count(word, '"') % 2 == 0 &&
                             word.find_first_of("'`(\\") == std::string::npos &&
                             !word.starts_with("PATH=");
  if (is_assignment && line[word.size()] == ' ')
    return MissingProgramOf(line.substr(word.size() + 1));
  if (word.empty() || word.find_first_of("/=$(){}\"'`<>") != std::string::npos) return std::nullopt;
  const bool is_found =
      RunCommand({.argv = {"/bin/sh", "-c", R"(command -v -- "$1")", "sh", word}}).ok();
  return is_found ? std::nullopt : std::optional(word);
}

class Doctor {
 public:
  explicit Doctor(Context& context) : context_(context) {}

  std::vector<Diagnosis> Examine(const fs::path& directory) {
    const bool has_git = Check("git", CheckGit);
    Check("data", [&] { return CheckWritable(context_.paths.data); });
    Check("temporary files", [] { return TemporaryDirectory().path().parent_path().string(); });
    Check("locks", [&] { return CheckLocks(context_.plugins); });
    ExamineAgents();
    if (has_git) ExamineRepository(directory);
    return diagnoses_;
  }

 private:
  bool Check(const std::string& name, const std::function<std::string()>& check) {
    try {
      diagnoses_.push_back({name, Health::kOk, check()});
      return true;
    } catch (const Error& error) {
      diagnoses_.push_back({name, Health::kFault, error.what(),
                            error.hint().empty() ? "for more: bottega -v doctor" : error.hint()});
      return false;
    } catch (const fs::filesystem_error& error) {
      diagnoses_.push_back({name, Health::kFault, error.what(),
                            "check that folder and its permissions, and TMPDIR"});
      return false;
    }
  }

  void ExamineAgents() {
    const Paths& paths = context_.paths;
    std::optional<Agents> agents;
    Check("configuration", [&] {
      const fs::path source = agents.emplace(context_, true).config().source;
      if (source == paths.config_file()) return source.string();
      return fmt::format("none, so the starter profiles for {} apply", source.stem().string());
    });
    if (fs::exists(paths.secrets_file())) {
      Check("secrets", [&] { return Counted(ReadSecrets(paths.secrets_file()).size(), "value"); });
    }
    if (!agents) return;
    for (const std::string& name : Roles()) {
      const Bindings& roles = agents->config().roles;
      if (roles.contains(name)) ExamineRole(*agents, name, roles.at(name));
    }
    std::set<std::string> checked;
    for (const auto& [name, profile] : agents->config().roles) checked.insert(profile);
    for (const auto& [name, profile] : agents->config().other_roles) {
      if (!profile.empty() && checked.insert(profile).second) ExamineRole(*agents, name, profile);
    }
  }

  void ExamineRole(Agents& agents, const std::string& name, const std::string& profile) {
    if (!Check(name, [&] { return CheckRole(context_, agents, name, profile); })) return;
    const Agent& agent = agents.Get(profile);
    for (const auto& warning :
         {WarningOfAge(agent), WarningOfOptOut(agent), WarningOfBudget(agent)}) {
      if (warning && std::ranges::count(diagnoses_, warning->detail, &Diagnosis::detail) == 0)
        diagnoses_.push_back(*warning);
    }
  }

  void ExamineRepository(const fs::path& directory) {
    std::optional<git::Repository> repository;
    Check("repository", [&] {
      repository = OpenRepository(context_.paths, directory);
      repository->RequireCommits();
      return repository->checkout().string();
    });
    if (!repository) return;
    Check("identity", [&] {
      repository->RequireIdentity();
      return repository->git().ConfigValue("user.email").value_or("set");
    });
    Settings settings;
    const bool has_settings = Check("bottega.json", [&] {
      settings = SettingsOf(*repository);
      return TestsText(settings);
    });
    if (has_settings) ExamineCommands(settings);
    Check("worktrees", [&] { return CheckWritable(repository->worktrees_dir()); });
    diagnoses_.push_back(ExamineProtection(context_.paths.program));
    if (!settings.branch_prefix.empty()) {
      Check("branch_prefix", [&] {
        git::RequireBranchName(repository->git(), settings.branch_prefix + "task");
        return settings.branch_prefix;
      });
    }
    Check("base", [&] { return CheckBase(*repository, settings); });
    ExaminePipelines(repository->checkout());
    ExamineForge(*repository, settings);
  }

  void ExamineForge(const git::Repository& repository, const Settings& settings) {
    std::optional<Forge> forge;
    sdk::ForgeInfo info;
    const bool has_forge = Check("forge", [&] {
      info = forge.emplace(Forge::Choose(context_, repository, settings)).Describe();
      return forge->name();
    });
    if (info.has_checks) Check("checks", [&] { return CheckChecks(repository, settings, *forge); });
    const sdk::MergeMethod wanted = settings.auto_merge.merge_method;
    if (const auto method = MergeMethodOn(info, settings.auto_merge); method != wanted) {
      diagnoses_.push_back({"merging", Health::kWarning,
                            fmt::format("the repository forbids {}, so bottega uses {}",
                                        sdk::NameOf(wanted), sdk::NameOf(method)),
                            R"(set "auto_merge.merge_method" in bottega.json)"});
    }
    if (!has_forge && settings.tracker.empty()) return;
    const bool has_tracker = Check("tracker", [&] {
      Tracker::Choose(context_, repository, settings).Describe();
      return settings.tracker.empty() ? forge->name() : settings.tracker;
    });
    if (has_tracker || !settings.tracker.empty()) return;
    diagnoses_.back().status = Health::kWarning;
    diagnoses_.back().detail += "; stories and campaigns need one";
  }

  void ExamineCommands(const Settings& settings) {
    if (settings.test_cmd.empty() && !settings.wants_no_tests) {
      diagnoses_.back() = {"bottega.json", Health::kWarning,
                           "it sets no test command, so bottega runs no tests",
                           R"(put {"test_cmd": "<command>"} in bottega.json)"};
    }
    const std::map<std::string, std::string> lines{{"test_cmd", settings.test_cmd},
                                                   {"quick_test_cmd", settings.quick_test_cmd},
                                                   {"setup_cmd", settings.setup_cmd}};
    for (const auto& [key, line] : lines) {
      // A launcher's machine may have what this one lacks.
      const Health health = IsLauncher(settings.test_launcher) ? Health::kWarning : Health::kFault;
      if (const auto missing = MissingProgramOf(line)) {
        diagnoses_.push_back({key, health, *missing + " is not on PATH",
                              fmt::format("install {}, or correct bottega.json", *missing)});
      }
    }
    if (const auto warning = WarningOfOptOut(settings)) diagnoses_.push_back(*warning);
    if (!IsLauncher(settings.test_launcher)) return;
    Check("test_launcher", [&] {
      CheckLauncher(context_.paths, settings.test_launcher);
      return settings.test_launcher;
    });
  }

  void ExaminePipelines(const fs::path& checkout) {
    Check("atdd",
          [&] { return "specs go in " + atdd::LoadPipeline(checkout).SpecFolderOf("NAME"); });
    Check("manifest", [&] {
      const fs::path file = campaign::ManifestFile(context_.paths, checkout);
      campaign::LoadManifest(file);
      return file.string();
    });
  }

  Context& context_;
  std::vector<Diagnosis> diagnoses_;
};

}  // namespace

std::vector<Diagnosis> Diagnose(Context& context, const fs::path& directory) {
  return Doctor(context).Examine(directory);
}

}  // namespace bottega
