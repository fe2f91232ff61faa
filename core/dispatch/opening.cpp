#include "core/dispatch/opening.hpp"

#include "core/config/config.hpp"
#include "core/config/settings.hpp"
#include "core/dispatch/agent_keys.hpp"
#include "core/dispatch/base_settings.hpp"
#include "core/git/locks.hpp"
#include "core/git/worktree.hpp"
#include "core/system/log.hpp"

namespace bottega {
namespace {

void UnlessUnreadable(const std::function<void()>& read) {
  try {
    read();
  } catch (const Error& error) {
    LogDebug("using the defaults: {}", error.what());
  }
}

}  // namespace

Settings SettingsOf(const git::Repository& repository) {
  return SettingsForAgents(repository, "", repository.folder());
}

Settings WrittenInCheckout(const git::Repository& repository) {
  return WrittenSettings(FilesOnDisk(repository.checkout()), repository.folder());
}

git::Repository OpenRepository(const Paths& paths, const fs::path& directory) {
  git::Repository repository = git::Repository::Discover(directory);
  git::Preferences preferences{.data_dir = paths.data};
  UnlessUnreadable([&] {
    const Settings settings = WrittenInCheckout(repository);
    preferences.timeout_seconds = settings.git_timeout;
    preferences.signs_off = settings.sign_off;
  });
  if (fs::exists(paths.config_file()))
    UnlessUnreadable([&] { preferences.worktrees_dir = LoadConfig(paths).worktrees_dir; });
  repository.Prefer(preferences);
  return repository;
}

void PrepareForWork(Context& context, git::Repository& repository) {
  repository.RequireWorktreesOutside();
  git::ForgetHalfAdded(repository);
  git::RemoveStaleLocks(repository);
  repository.FindHooks();
  // A hook often runs the tests, which an agent wrote.
  repository.WithholdFromHooks(
      [&context](Environment& environment) { WithholdAgentKeys(context, environment); });
}

}  // namespace bottega
