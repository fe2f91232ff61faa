#include "core/atdd/folder.hpp"

#include <fmt/core.h>

#include "core/atdd/views.hpp"
#include "core/git/worktree.hpp"
#include "core/node/project.hpp"

namespace bottega::atdd {
namespace {

/// Short enough for the label "us/<slug>" to fit on every forge.
constexpr std::size_t kStorySlugBytes = 47;

}  // namespace

fs::path StoryDirectory(const Paths& paths, const git::Repository& repository,
                        const std::string& slug) {
  const std::string fitting = Slug(slug, kStorySlugBytes);
  if (slug.empty() || slug != fitting) {
    throw BadUsage(fmt::format("\"{}\" cannot name a story", Clipped(slug, 80)),
                   fmt::format("use up to {} lowercase letters, digits and hyphens, as in: {}",
                               kStorySlugBytes, fitting.empty() ? "cart-checkout" : fitting));
  }
  return FindProjectDirectory(paths.data / "stories", repository) / slug;
}

Folder::Folder(Context& context, const git::Repository& repository, fs::path directory)
    : context_(context),
      repository_(repository),
      directory_(std::move(directory)),
      worktree_(git::FindWorktree(repository, "atdd-" + slug())),
      history_(directory_, context.reporter, [this](const StoredEvent& event) { Take(event); }) {}

void Folder::Take(const StoredEvent& event) {
  if (event.scenario.empty()) return state_.Apply(event.As<StoryEvent>(), event.at);
  state_.scenarios[event.scenario].Apply(event.As<ScenarioEvent>(), event.at);
  state_.updated_at = event.at;
}

fs::path Folder::WorktreeOf(const std::string& scenario) const {
  return git::FindWorktree(repository_, worktree_.filename().string() + "--" + scenario);
}

void Folder::RequireOpened() const {
  if (state_.opened) return;
  Strings known;
  for (const fs::path& story : ListDirectory(directory_.parent_path())) {
    if (story != directory_ && fs::exists(History::FileIn(story)))
      known.push_back(story.filename());
  }
  throw Refused(fmt::format("this repository has no story named {}", slug()),
                known.empty() ? fmt::format("bottega atdd run {} --story '...'", slug())
                              : fmt::format("did you mean \"{}\"?", Nearest(slug(), known)));
}

void Folder::RequireNotRemoved() const {
  if (state_.is_removed)
    throw Refused(fmt::format("the story {} was removed", slug()),
                  "tell it again under another name");
}

void Folder::Record(const StoryEvent& event) {
  const auto lock = Lock();
  const EpochSeconds now = context_.clock.Now();
  history_.Add(event, now);
  state_.Apply(event, IsoTime(now));
}

void Folder::Record(const std::string& scenario, const ScenarioEvent& event) {
  const auto lock = Lock();
  const EpochSeconds now = context_.clock.Now();
  history_.Add(event, now, scenario);
  state_.updated_at = IsoTime(now);
  state_.scenarios.at(scenario).Apply(event, state_.updated_at);
  WriteRunState();
}

void Folder::MendViews() const {
  if (!state_.filed) return;
  WriteFile(spec_dir() / kIssuesFile, Pretty(IssuesView(*state_.filed)));
  WriteRunState();
}

void Folder::WriteRunState() const {
  if (!fs::exists(spec_dir())) return;  // The next run makes the worktree again.
  WriteFile(spec_dir() / "run-state.json", Pretty(RunStateView(slug(), state_)));
}

}  // namespace bottega::atdd
