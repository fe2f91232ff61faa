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

/// bottega's worktrees go by their folder, which then covers those that are made later too.
std::set<fs::path> FoldersOf(const git::Repository& repository) {
  std::set<fs::path> folders{repository.checkout(), repository.primary(), repository.common_dir(),
                             repository.worktrees_dir()};
  for (const fs::path& git_dir : ListDirectory(repository.common_dir() / "worktrees")) {
    const auto place = git::PlaceOf(git_dir);
    if (!place || folders.contains(place->parent_path())) continue;
    const bool is_beside_others = git::CheckoutBehind(git_dir) &&
                                  Contains(place->parent_path().filename().native(), "-worktrees");
    folders.insert(is_beside_others ? place->parent_path() : *place);
  }
  return folders;
}

SharedRules UsualRules(const Paths& paths, const Environment& environment, bool shares) {
  const ToolFolders folders =
      ToolFoldersIn(ReadSettings<ToolFolderTable>(paths.profiles / "writable.json"), environment);
  MakeIfMissing(folders.caches_to_make);
  SharedRules rules;
  AddRules(rules.temporary, folders.temporary, Access::kWrite);
  if (shares) {
    AddRules(rules.others, folders.caches_to_make, Access::kWrite);
    AddRules(rules.others, folders.caches_if_present, Access::kWrite);
    AddRules(rules.others, folders.settings_in_caches, Access::kReadIfPossible);
  } else {
    AddRules(rules.others, folders.refillable, Access::kWrite);
    rules.emptied = rules.others;
  }
  PathRules home;
  AddRule(home, GetVariable("HOME").value_or(""), Access::kRead);
  for (const PathRule& rule : home) {
    // A variable that calls the whole home a cache opens nothing.
    std::erase_if(rules.others, [&](const auto& cache) { return IsWithin(rule.path, cache.path); });
    // In a container, /tmp often serves as the home.
    if (!Has(rules.temporary, PathRule{rule.path, Access::kWrite})) rules.others.push_back(rule);
  }
  AddRules(rules.others, {paths.config, paths.data}, Access::kRead);
  return rules;
}

PathRules UsersRules(const Paths& paths) {
  PathRules rules;
  for (const std::string& path : WrittenConfig(paths).writable) {
    MakeIfMissing({path + "/"});
    AddRule(rules, path, Access::kWrite);
  }
  return rules;
}

}  // namespace

Ending TryConfinement() {
  const Job trial{
      .argv = {"/bin/sh", "-c", ":"}, .cwd = "/", .path_rules = {{"/dev", Access::kWrite}}};
  return Supervise(trial, {.on_output = [](std::string_view) {}});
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

const Protection::LastingRules& Protection::LastingRulesFor(const Paths& paths,
                                                            const Environment& variables) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = lasting_.find(variables); known != lasting_.end()) return known->second;
  Environment environment = CurrentEnvironment();
  SetAll(environment, variables);
  return lasting_[variables] = {UsualRules(paths, environment, shares_),
                                shares_ ? UsersRules(paths) : PathRules{}};
}

SharedRules Protection::RulesFor(const Paths& paths, const Environment& variables) {
  const LastingRules& lasting = LastingRulesFor(paths, variables);
  SharedRules rules = lasting.usual;
  for (const fs::path& folder : FoldersOf(repository_))
    AddRule(rules.others, folder, Access::kRead);
  std::ranges::copy(lasting.users, std::back_inserter(rules.others));
  return rules;
}

}  // namespace bottega
