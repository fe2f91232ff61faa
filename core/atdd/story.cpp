#include "core/atdd/story.hpp"

#include <fmt/core.h>

#include "core/git/base.hpp"
#include "core/node/node.hpp"
#include "core/node/project.hpp"
#include "core/proof/floors/tests.hpp"
#include "core/system/log.hpp"

namespace bottega::atdd {
namespace {

constexpr const char* kBackUpFolder = "spec";

NodeLock LockStory(Context& context, const git::Repository& repository, const std::string& slug) {
  ClaimProjectDirectory(context.paths.data / "stories", repository);
  const fs::path directory = StoryDirectory(context.paths, repository, slug);
  fs::create_directories(directory);
  return LockNode(directory / "lock", "story " + slug, "bottega show " + slug, context.reporter);
}

std::optional<SettingsScope> ScopeOf(const State& state) {
  if (!state.opened) return std::nullopt;
  return SettingsScope{state.opened->folder, state.opened->trunk};
}

/// Makes the files directly in `to` match those in `from`. Skips links, which may lead anywhere.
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
             Pipeline pipeline, Policy policy)
    : pipeline_(std::move(pipeline)),

      lock_(LockStory(context, repository, slug)),
      folder_(context, repository, StoryDirectory(context.paths, repository, slug)),
      session_(context, repository, std::move(policy), ScopeOf(state())) {
  session_.masker();  // A bad config.json is refused before anything is recorded.
  LogToFile(folder_.directory() / "debug.log");
  session_.Spend(state().total_cost_usd().value_or(0));
}

const MergeRules& Story::merge_rules() const {
  return pipeline_.auto_merge ? *pipeline_.auto_merge : session_.settings().auto_merge;
}

std::string Story::Command(const std::string& verb) const {
  return fmt::format("bottega {} {}", verb, slug());
}

std::string Story::CommitSubjectFor(const std::string& kind, const std::string& title) const {
  const bool has_own = session_.settings().commit_subject != Settings().commit_subject;
  if (has_own || Lowercase(pipeline_.commits) != "conventional")
    return CommitSubject(session_.settings(), title, slug());
  std::string summary = OneLine(title);
  // Conventional-commit linters want a lowercase summary, but an acronym keeps its capitals.
  if (summary.size() > 1 && std::islower(static_cast<unsigned char>(summary[1])) != 0) {
    summary[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(summary[0])));
  }
  return fmt::format("{}({}): {}", kind, slug(), summary);
}

const Forge& Story::forge() {
  return forge_.Get([&] {
    Settings settings = session_.settings();
    settings.auto_merge = merge_rules();
    return Forge::Choose(context(), repository(), settings).WithinBase();
  });
}

const Tracker& Story::tracker() {
  return tracker_.Get([&] {
    return Tracker::Choose(context(), repository(), session_.settings(), pipeline_.tracker.kind,
                           pipeline_.tracker.repo);
  });
}

const Strings& Story::trunks() {
  return trunks_.Get([&] {
    return git::Trunks(repository(),
                       {state().opened->trunk, pipeline_.trunk_branch, session_.settings().base});
  });
}

void Story::CheckRoles(const engine::Route& route,
                       const std::function<Duty(const std::string&)>& duty_of) {
  Needs needs{.has_budget = session_.policy().budget_usd.has_value()};
  for (const engine::Step& step : route.steps) {
    for (const std::string& role : step.roles)
      needs.roles.push_back({role, session_.config().ProfileFor(role), role, duty_of(role)});
  }
  Preflight(session_, needs);
}

std::string Story::BranchNamed(const std::string& name) const {
  const Settings& settings = session_.settings();
  return name.starts_with(settings.branch_prefix) ? name : BranchName(settings, "", name);
}

JobContext Story::job_context() {
  return {context(),         repository(),          lock_,
          session_.masker(), session_.protection(), {state().opened->trunk, state().opened->start},
          session_.folder()};
}

Placement Story::placement() const {
  return {.path = folder_.worktree(),
          .start = state().opened->start,
          .refs = folder_.refs(),
          .node_dir = folder_.directory()};
}

Placement Story::PlacementOf(const ScenarioState& scenario) const {
  const std::string& slug = scenario.filed.slug;
  const fs::path directory = folder_.directory() / "scenarios" / slug;
  return {.path = folder_.WorktreeOf(slug),
          .branch = scenario.local_branch,
          .start = scenario.pull ? scenario.pull->commit : scenario.base_commit,
          .tree = scenario.tree,
          .refs = folder_.refs() + "scenarios/" + slug + "/",
          .node_dir = directory};
}

fs::path Story::OpenSpecFolder() {
  const Workspace workspace =
      OpenWorkspace(job_context(), placement(), [this] { return session_.settings(); });
  fs::path folder = folder_.spec_dir();
  if (!IsWithin(fs::weakly_canonical(folder), fs::canonical(folder_.worktree()))) {
    throw Refused(folder.string() + " is a link that leads out of the story's worktree",
                  "set \"paths.specs\" in .atdd-pipeline.json to a real folder");
  }
  // The marker file is in the worktree's git directory, so that it is deleted with the worktree.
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
  for (const fs::path& source : {folder_.directory() / kBackUpFolder, checkouts}) {
    if (ListDirectory(source).empty()) continue;
    RequireNoFeatureBelow(source);
    MirrorFiles(source, folder);
    break;
  }
  WriteFile(seeded, DigestOfSpecIn(checkouts));
  return folder;
}

std::string Story::StartBefore(const std::string& commit) {
  const Opened& opened = *state().opened;
  const std::string trunk = fmt::format("refs/remotes/{}/{}", forge().base_remote(), opened.trunk);
  return repository().git().MergeBase(trunk, commit).value_or(opened.start);
}

engine::Proof Story::ProveCommit(const std::string& commit) {
  const git::Git& git = repository().git();
  const std::string start = StartBefore(commit);
  const proof::FloorInput input{.context = context(),
                                .testing = session_.testing(),
                                .masker = session_.masker(),
                                .settings = session_.settings(),
                                .base = {state().opened->trunk, start},
                                .base_tree = git.TreeOf(start),
                                .head = commit,
                                .tree = git.TreeOf(commit),
                                .log_dir = folder_.directory() / "tests",
                                .request = [this] { return state().told.text; },
                                .id = folder_.directory()};
  engine::Proof proof = proof::CheckTests(input);
  proof.floor = proof::kTests;
  proof.subject = input.tree;
  proof::Abridge(proof);
  if (proof.passes() && (state().checks.empty() || state().checks.back() != proof))
    folder_.Record(proof);
  return proof;
}

void Story::BackUpSpec() const {
  MirrorFiles(folder_.spec_dir(), folder_.directory() / kBackUpFolder);
}

}  // namespace bottega::atdd
