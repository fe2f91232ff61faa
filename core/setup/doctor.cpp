#include "core/setup/doctor.hpp"

#include <unistd.h>

#include <sstream>

#include <fmt/core.h>

#include "core/atdd/pipeline.hpp"
#include "core/campaign/manifest.hpp"
#include "core/dispatch/launcher.hpp"
#include "core/landing/forge.hpp"
#include "core/landing/tracker.hpp"
#include "core/system/interrupt.hpp"
#include "core/task/briefing.hpp"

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

std::string CheckDataDirectory(const fs::path& data) {
  constexpr std::uintmax_t kLeastFree = 50 * kMebibyte;
  fs::path existing = data;
  while (!fs::exists(existing)) existing = existing.parent_path();
  if (::access(existing.c_str(), W_OK) != 0) throw SystemError("write in " + existing.string());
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
  return fmt::format("{} ({} {}, {}, effort {})", profile, agent.profile.harness,
                     agent.probe.version, agent.profile.model, agent.profile.effort);
}

class Doctor {
 public:
  explicit Doctor(Context& context) : context_(context) {}

  std::vector<Finding> Examine(const fs::path& directory) {
    const bool has_git = Check("git", CheckGit);
    Check("data", [&] { return CheckDataDirectory(context_.paths.data); });
    ExamineAgents();
    if (has_git) ExamineRepository(directory);
    return findings_;
  }

 private:
  bool Check(const std::string& name, const std::function<std::string()>& check) {
    try {
      findings_.push_back({name, Health::kOk, check()});
      return true;
    } catch (const Error& error) {
      if (Interrupted()) throw;
      findings_.push_back({name, Health::kFault, error.what(), error.hint()});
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
      Check("secrets",
            [&] { return fmt::format("{} value(s)", ReadSecrets(paths.secrets_file()).size()); });
    }
    if (!agents) return;
    for (const std::string& name : Roles()) {
      const Bindings& roles = agents->config().roles;
      if (roles.contains(name))
        Check(name, [&] { return CheckRole(context_, *agents, name, roles.at(name)); });
    }
  }

  void ExamineRepository(const fs::path& directory) {
    std::optional<git::Repository> repository;
    Check("repository", [&] {
      repository = git::Repository::Discover(directory);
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
      settings = LoadSettings(repository->checkout());
      return "tests run as: " + settings.test_cmd;
    });
    if (has_settings && settings.test_cmd.empty()) {
      findings_.back() = {"bottega.json", Health::kWarning,
                          "it sets no test command, so bottega runs no tests",
                          R"(put {"test_cmd": "<command>"} in bottega.json)"};
    }
    if (!settings.test_launcher.empty()) {
      Check("test_launcher", [&] {
        CheckLauncher(context_.paths, settings.test_launcher);
        return settings.test_launcher;
      });
    }
    ExaminePipelines(repository->checkout());
    Check("forge", [&] {
      const Forge forge = Forge::Choose(context_, *repository, settings);
      forge.Describe();
      return forge.name();
    });
    if (settings.tracker.empty()) return;
    Check("tracker", [&] {
      Tracker::Choose(context_, *repository, settings).Describe();
      return settings.tracker;
    });
  }

  void ExaminePipelines(const fs::path& checkout) {
    Check("atdd",
          [&] { return "specs go in " + atdd::LoadPipeline(checkout).SpecFolderOf("SLUG"); });
    Check("manifest", [&] {
      const fs::path file = campaign::ManifestFile(context_.paths, checkout);
      campaign::LoadManifest(file);
      return file.string();
    });
  }

  Context& context_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> Diagnose(Context& context, const fs::path& directory) {
  return Doctor(context).Examine(directory);
}

void RequireReadyForTask(Context& context, const git::Repository& repository,
                         const Bindings& own_roles, bool with_pull_request) {
  repository.RequireCommits();
  Agents agents(context);
  CheckBindings(agents.config(), own_roles);
  Bindings roles = agents.config().roles;
  SetAll(roles, own_roles);
  for (const auto& [name, profile] : roles) CheckRole(context, agents, name, profile);
  const Settings settings = LoadSettings(repository.checkout());
  CheckLauncher(context.paths, settings.test_launcher);
  if (!with_pull_request) return;
  repository.RequireIdentity();
  Forge::Choose(context, repository, settings).Describe();
}

}  // namespace bottega
