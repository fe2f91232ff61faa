#include "core/atdd/story.hpp"

#include <fmt/core.h>

#include "core/floors/tests.hpp"
#include "core/git/base.hpp"
#include "core/git/worktree.hpp"
#include "core/runner/project.hpp"
#include "core/system/log.hpp"

namespace bottega::atdd {
namespace {

constexpr const char* kBackUpFolder = "spec";

NodeLock LockStory(Context& context, const git::Repository& repository, const std::string& slug) {
  ClaimProjectDirectory(context.paths.data / "stories", repository);
  const fs::path directory = StoryDirectory(context.paths, repository, slug);
  fs::create_directories(directory);
  if (auto lock = NodeLock::Acquire(directory / "lock", context.reporter)) return std::move(*lock);
  throw Refused(fmt::format("story {} is locked: another bottega is working on it", slug),
                "wait for it or stop it; to see where it is: bottega atdd status " + slug);
}

/// Makes the files directly in `to` those of `from`. Links are left out: they may lead anywhere.
void MirrorFiles(const fs::path& from, const fs::path& to) {
  fs::create_directories(to);
  for (const fs::path& file : ListDirectory(from)) {
    if (!fs::is_regular_file(fs::symlink_status(file))) continue;
    const fs::path copy = to / file.filename();
    const std::string bytes = ReadBytes(file);
    if (!fs::exists(copy) || ReadBytes(copy) != bytes) WriteFile(copy, bytes);
  }
  for (const fs::path& copy : ListDirectory(to)) {
    if (fs::is_regular_file(copy) && !fs::exists(from / copy.filename())) fs::remove(copy);
  }
}

}  // namespace

Story::Story(Context& context, const git::Repository& repository, const std::string& slug,
             Pipeline pipeline, CrewOptions options)
    : pipeline_(std::move(pipeline)),
      crew_(context, repository, std::move(options)),
      lock_(LockStory(context, repository, slug)),
      store_(context, repository, StoryDirectory(context.paths, repository, slug)) {
  LogToFile(store_.directory() / "debug.log");
  crew_.Spend(state().total_cost_usd().value_or(0));
}

const MergeRules& Story::merge_rules() const {
  return pipeline_.auto_merge ? *pipeline_.auto_merge : crew_.settings().auto_merge;
}

std::string Story::Command(const std::string& verb) const {
  return fmt::format("bottega atdd {} {}", verb, slug());
}

std::string Story::CommitSubjectFor(const std::string& kind, const std::string& title) const {
  const bool has_own = crew_.settings().commit_subject != Settings().commit_subject;
  if (has_own || Lowercase(pipeline_.commits) != "conventional")
    return CommitSubject(crew_.settings(), title, slug());
  std::string summary = OneLine(title);
  // Linters of this convention want no capital there, but an acronym keeps its own.
  if (summary.size() > 1 && std::islower(static_cast<unsigned char>(summary[1])) != 0) {
    summary[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(summary[0])));
  }
  return fmt::format("{}({}): {}", kind, slug(), summary);
}

const Forge& Story::forge() {
  if (!forge_) forge_ = Forge::Choose(context(), repository(), crew_.settings()).WithinBase();
  return *forge_;
}

const Tracker& Story::tracker() {
  const auto& [kind, repo] = pipeline_.tracker;
  if (!tracker_) tracker_ = Tracker::Choose(context(), repository(), crew_.settings(), kind, repo);
  return *tracker_;
}

const Strings& Story::trunks() {
  if (!trunks_) {
    trunks_ = git::Trunks(repository(),
                          {state().opened->trunk, pipeline_.trunk_branch, crew_.settings().base});
  }
  return *trunks_;
}

std::string Story::BranchNamed(const std::string& name) const {
  const Settings& settings = crew_.settings();
  return name.starts_with(settings.branch_prefix) ? name : BranchName(settings, "", name);
}

Site Story::site() {
  return {context(),      repository(),       lock_,
          crew_.masker(), crew_.protection(), {state().opened->trunk, state().opened->start}};
}

Placement Story::placement() const {
  return {.path = store_.worktree(),
          .start = state().opened->start,
          .refs = store_.refs(),
          .setup_log = store_.directory() / "setup.log",
          .node_dir = store_.directory()};
}

fs::path Story::OpenSpecFolder() {
  const Workspace workspace = OpenWorkspace(site(), placement());
  fs::path folder = store_.spec_dir();
  if (!IsWithin(fs::weakly_canonical(folder), fs::canonical(store_.worktree()))) {
    throw Refused(folder.string() + " is a link that leads out of the story's worktree",
                  "set \"paths.specs\" in .atdd-pipeline.json to a real folder");
  }
  // In the git directory, so that it goes when the worktree does.
  const fs::path seeded = workspace.git_dir() / "bottega-spec";
  const fs::path checkouts = repository().checkout() / state().opened->spec_folder;
  if (fs::exists(seeded) && fs::exists(folder)) {
    const std::string digest = DigestOfSpecIn(checkouts);
    if (!Has(Strings{"", ReadBytes(seeded), DigestOfSpecIn(folder)}, digest)) {
      reporter().Warning(
          fmt::format("{} has changed, but the story's spec is the one in {}: edit that",
                      checkouts.string(), folder.string()));
    }
    return folder;
  }
  fs::create_directories(folder);
  for (const fs::path& source : {store_.directory() / kBackUpFolder, checkouts}) {
    if (ListDirectory(source).empty()) continue;
    RequireNoFeatureBelow(source);
    MirrorFiles(source, folder);
    break;
  }
  WriteFile(seeded, DigestOfSpecIn(checkouts));
  return folder;
}

engine::FloorChecked Story::ProveCommit(const std::string& commit) {
  Workspace workspace = OpenWorkspace(site(), placement());
  const std::vector<engine::FloorChecked> proofs = state().FreshProofs();
  engine::FloorChecked checked = floors::TestFloor({.site = site(),
                                                    .workspace = workspace,
                                                    .settings = crew_.settings(),
                                                    .refs = store_.refs(),
                                                    .log_dir = store_.directory() / "tests",
                                                    .history = proofs})
                                     .CheckFresh(commit, repository().git().TreeOf(commit));
  if (checked.answer == engine::Answer::kPass && !Has(proofs, checked)) store_.Record(checked);
  return checked;
}

void Story::BackUpSpec() const {
  MirrorFiles(store_.spec_dir(), store_.directory() / kBackUpFolder);
}

}  // namespace bottega::atdd
