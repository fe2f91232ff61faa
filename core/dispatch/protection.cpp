#include "core/dispatch/protection.hpp"

#include <set>

#include "core/config/config.hpp"
#include "core/dispatch/tool_folders.hpp"
#include "core/git/git_dir.hpp"
#include "core/process/landlock.hpp"
#include "core/process/supervise.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

void AddRules(PathRules& rules, const Strings& paths, Access access) {
  for (const std::string& path : paths) AddRule(rules, path, access);
}

/// Makes the repository read-only. bottega's worktrees go by parent folder, to cover later ones.
void CloseRepository(PathRules& rules, const git::Repository& repository) {
  std::set<fs::path> folders{repository.checkout(), repository.primary(), repository.common_dir(),
                             repository.worktrees_dir()};
  for (const fs::path& git_dir : ListDirectory(repository.common_dir() / "worktrees")) {
    const auto place = git::PlaceOf(git_dir);
    if (!place || folders.contains(*place) || folders.contains(place->parent_path())) continue;
    const bool is_beside_others = git::CheckoutBehind(git_dir) &&
                                  Contains(place->parent_path().filename().native(), "-worktrees");
    // Under Landlock, one worktree of the user's in /tmp must not keep every job out of /tmp.
    if (!is_beside_others) AddRule(rules, *place, Access::kReadIfPossible);
    if (is_beside_others) folders.insert(place->parent_path());
  }
  for (const fs::path& folder : folders) AddRule(rules, folder, Access::kRead);
}

/// A variable may name any path as a cache, but must not make the whole home writable, nor part of
/// a checkout, unless the home is itself in that checkout.
bool MayBeCache(const fs::path& path, const fs::path& home, const git::Repository& repository) {
  const auto closes_it = [&](const fs::path& checkout) {
    return IsWithin(path, checkout) && !IsWithin(home, checkout);
  };
  return !IsWithin(home, path) && !closes_it(repository.checkout()) &&
         !closes_it(repository.primary());
}

SharedRules UsualRules(const Paths& paths, const git::Repository& repository,
                       const Environment& environment, bool shares) {
  ToolFolders folders =
      ToolFoldersIn(ReadSettings<ToolFolderTable>(paths.profiles / "writable.json"), environment);
  std::error_code absent;
  const fs::path home = fs::canonical(GetVariable("HOME").value_or(""), absent);
  const auto is_no_cache = [&](const fs::path& path) {
    return !MayBeCache(fs::weakly_canonical(path, absent), home, repository);
  };
  for (Strings* caches : {&folders.caches_to_make, &folders.refillable, &folders.caches_if_present})
    std::erase_if(*caches, is_no_cache);
  MakeIfMissing(folders.caches_to_make);

  SharedRules rules;
  AddRules(rules.temporary, folders.temporary, Access::kWrite);
  if (shares) {
    AddRules(rules.others, folders.caches_to_make, Access::kWrite);
    AddRules(rules.others, folders.caches_if_present, Access::kWrite);
    AddRules(rules.others, folders.settings_in_caches, Access::kReadIfPossible);
  } else {
    AddRules(rules.emptied, folders.refillable, Access::kWrite);
    rules.others = rules.emptied;
  }
  // In a container, /tmp often serves as the home.
  if (!Has(rules.temporary, PathRule{home, Access::kWrite}))
    AddRule(rules.others, home, Access::kRead);
  AddRules(rules.others, {paths.config, paths.data}, Access::kRead);
  return rules;
}

PathRules UsersRules(const Paths& paths) {
  PathRules rules;
  for (const std::string& path : WrittenConfig(paths).writable) {
    if (!IsNamedLikeFile(path)) MakeIfMissing({path + "/"});
    AddRule(rules, path, Access::kWrite);
  }
  return rules;
}

}  // namespace

Ending TryConfinement() {
  const Job input{
      .argv = {"/bin/sh", "-c", ":"}, .cwd = "/", .path_rules = {{"/dev", Access::kWrite}}};
  return Supervise(input, {.on_output = [](std::string_view) {}});
}

std::string Protection::Obstacle(Reporter& reporter) {
  const std::scoped_lock lock(mutex_);
  if (obstacle_) return *obstacle_;
  obstacle_ = HasLandlock() ? "" : TryConfinement().unprotected;
  if (!obstacle_->empty()) {
    reporter.Warning(
        "this system does not let bottega limit where agents and tests write, so it saves your "
        "uncommitted work under refs/bottega/checkout/; to see how to fix that: bottega doctor");
  }
  return *obstacle_;
}

const SharedRules& Protection::LastingRulesFor(const Paths& paths, const Environment& variables) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = lasting_.find(variables); known != lasting_.end()) return known->second;
  Environment environment = CurrentEnvironment();
  SetAll(environment, variables);
  SharedRules rules = UsualRules(paths, repository_, environment, shares_);
  if (shares_) rules.listed = UsersRules(paths);
  return lasting_[variables] = std::move(rules);
}

SharedRules Protection::RulesFor(const Paths& paths, const Environment& variables) {
  SharedRules rules = LastingRulesFor(paths, variables);
  CloseRepository(rules.others, repository_);
  std::ranges::copy(rules.listed, std::back_inserter(rules.others));
  return rules;
}

}  // namespace bottega
