#include "core/dispatch/product_removal.hpp"

#include "core/dispatch/products.hpp"
#include "core/dispatch/salvage.hpp"
#include "core/git/inner.hpp"
#include "core/git/worktree.hpp"
#include "core/system/disk_space.hpp"

namespace bottega {
namespace {

fs::path PlaceForSettingAside(const Workspace& workspace) {
  return workspace.path().string() + ".aside";
}

/// What is work even in a tool's folder.
Strings PreciousPaths(const Workspace& workspace) {
  Strings precious = git::IgnoredRepositoriesWithWork(workspace.git());
  for (std::string& repository : precious) repository += '/';
  std::ranges::copy(EditedIncludedFiles(workspace), std::back_inserter(precious));
  return precious;
}

Strings PlacesOfSetupAmong(const Workspace& workspace, Strings places) {
  std::erase_if(places, [&](const auto& one) { return !workspace.made_by_setup().contains(one); });
  return places;
}

/// A folder is moved away first, since setup could take one that a kill left half deleted for
/// whole.
void RemovePlace(const fs::path& worktree, const std::string& place) {
  const fs::path path = worktree / WithoutLastSlash(place);
  const fs::path away = git::PlaceForRemoving(worktree);
  RemoveTree(away);
  std::error_code cannot_move;
  fs::rename(path, away, cannot_move);
  RemoveTree(cannot_move ? path : away);
}

std::int64_t RemovePlaces(Workspace& workspace, const Strings& places) {
  std::int64_t freed = 0;
  for (const std::string& place : places) {
    freed += SpaceHeldBy(workspace.path() / WithoutLastSlash(place));
    RemovePlace(workspace.path(), place);
  }
  workspace.Refresh();
  return freed;
}

}  // namespace

std::int64_t RemoveProductsOfSetup(Workspace& workspace) {
  if (workspace.is_lent() || workspace.made_by_setup().empty()) return 0;
  Strings places = PlacesOfSetupAmong(workspace, UntrackedPlaces(workspace.git()));
  const Strings with_work = PlacesOfSetupWithWork(workspace, places);
  std::erase_if(places, [&](const std::string& place) { return Has(with_work, place); });
  if (places.empty()) return 0;
  // Were a .gitignore to go first, a kill would leave the files that it hid to pass for work.
  std::ranges::partition(places,
                         [](const fs::path& path) { return path.filename() != ".gitignore"; });
  workspace.MarkSetupRemoved();
  return RemovePlaces(workspace, places);
}

std::int64_t RemoveBuildFolders(Workspace& workspace) {
  workspace.Current();
  Strings folders = workspace.built_by_suite();
  std::erase_if(folders, [&](const std::string& folder) {
    const auto holds_it = [&](const auto& made) { return IsInPlace(folder, made.first); };
    return !Has(workspace.ignored(), folder) ||
           std::ranges::any_of(workspace.made_by_setup(), holds_it);
  });
  if (workspace.is_lent() || folders.empty()) return 0;
  const Strings precious = PreciousPaths(workspace);
  std::erase_if(folders, [&](const std::string& folder) { return HoldsAny(folder, precious); });
  return RemovePlaces(workspace, folders);
}

Strings PlacesOfSetupWithWork(Workspace& workspace, const Strings& untracked) {
  Strings places = PlacesOfSetupAmong(workspace, untracked);
  if (places.empty()) return places;
  workspace.Current();
  const Strings precious = PreciousPaths(workspace);
  std::erase_if(places, [&](const std::string& place) {
    return !HoldsAny(place, precious) && !HoldsWork(workspace, place);
  });
  return places;
}

void SetAside(const Workspace& workspace, const Strings& places) {
  for (const std::string& place : places) {
    const fs::path path = workspace.path() / WithoutLastSlash(place);
    const fs::path aside = PlaceForSettingAside(workspace) / WithoutLastSlash(place);
    fs::create_directories(aside.parent_path());
    std::error_code cannot_move;
    fs::rename(path, aside, cannot_move);
    if (!cannot_move && !place.ends_with('/'))
      fs::copy(aside, path, fs::copy_options::copy_symlinks);
  }
}

void PutBackWhatWasSetAside(const Workspace& workspace) {
  const fs::path top = PlaceForSettingAside(workspace);
  if (workspace.made_by_setup().empty() || !fs::exists(top)) return;
  for (const auto& [place, stamp] : workspace.made_by_setup()) {
    const fs::path path = WithoutLastSlash(place);
    if (!fs::exists(fs::symlink_status(top / path))) continue;
    RemovePlace(workspace.path(), place);
    fs::create_directories((workspace.path() / path).parent_path());
    fs::rename(top / path, workspace.path() / path);
    std::error_code holds_more;
    for (fs::path folder = path.parent_path(); !folder.empty(); folder = folder.parent_path())
      fs::remove(top / folder, holds_more);
  }
  std::error_code holds_more;
  fs::remove(top, holds_more);
}

}  // namespace bottega
