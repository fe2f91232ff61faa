#include "core/atdd/store.hpp"

#include <fmt/core.h>

#include "core/atdd/views.hpp"
#include "core/git/worktree.hpp"
#include "core/runner/project.hpp"
#include "core/system/journal.hpp"

namespace bottega::atdd {
namespace {

constexpr const char* kScenarioKey = "scenario";

struct EntryHeading {
  std::string at;
  std::string scenario;
};
BOOST_DESCRIBE_STRUCT(EntryHeading, (), (at, scenario))

/// Its label, "us/<slug>", has to fit every forge.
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

Store::Store(Context& context, const git::Repository& repository, fs::path directory)
    : context_(context),
      directory_(std::move(directory)),
      worktree_(git::FindWorktree(repository, "atdd-" + slug())),
      journal_(std::make_unique<Journal>(directory_ / "journal.jsonl")) {
  journal_->Read([&](const std::string& type, const json::value& entry) {
    const auto about = sdk::FromJson<EntryHeading>(entry);
    if (about.scenario.empty()) {
      state_.Apply(EntryAs<StoryEvent>(type, entry), about.at);
    } else {
      state_.scenarios[about.scenario].Apply(EntryAs<ScenarioEvent>(type, entry), about.at);
      state_.updated_at = about.at;
    }
  });
}

Store::~Store() = default;

void Store::RequireOpened() const {
  if (state_.opened) return;
  Strings known;
  for (const fs::path& story : ListDirectory(directory_.parent_path())) {
    if (story != directory_ && fs::exists(story / "journal.jsonl"))
      known.push_back(story.filename());
  }
  throw Refused(fmt::format("this repository has no story named {}", slug()),
                known.empty() ? fmt::format("bottega atdd run {} --story '...'", slug())
                              : fmt::format("did you mean \"{}\"?", Nearest(slug(), known)));
}

template <class Event>
std::string Store::Append(const Event& event, const std::string& scenario) {
  const EpochSeconds now = context_.clock.Now();
  journal_->WarnIfTorn(context_.reporter);
  std::visit(
      [&]<class Entry>(const Entry& entry) {
        json::value fields = sdk::ToJson(entry);
        if (!scenario.empty()) fields.as_object()[kScenarioKey] = scenario;
        journal_->Append(Entry::kType, fields, now);
      },
      event);
  return IsoTime(now);
}

void Store::Record(const StoryEvent& event) {
  const auto lock = Lock();
  state_.Apply(event, Append(event, {}));
}

void Store::Record(const std::string& scenario, const ScenarioEvent& event) {
  const auto lock = Lock();
  state_.updated_at = Append(event, scenario);
  state_.scenarios.at(scenario).Apply(event, state_.updated_at);
  WriteRunState();
}

void Store::MendViews() const {
  if (!state_.filed) return;
  WriteFile(spec_dir() / kIssuesFile, Pretty(IssuesView(*state_.filed)));
  WriteRunState();
}

void Store::WriteRunState() const {
  if (!fs::exists(spec_dir())) return;  // The next run makes the worktree again.
  WriteFile(spec_dir() / "run-state.json", Pretty(RunStateView(slug(), state_)));
}

}  // namespace bottega::atdd
