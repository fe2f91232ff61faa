#include "core/overview/steerable.hpp"

#include <fmt/format.h>

#include "core/atdd/folder.hpp"
#include "core/campaign/doors.hpp"
#include "core/overview/status.hpp"
#include "core/task/folder.hpp"

namespace bottega::overview {
namespace {

Error IsOver(const std::string& what, const std::string& hint) {
  return Refused(what + ", so no agent will work on it", hint);
}

void RequireOpenTask(Context& context, const NamedWork& work) {
  const task::Phase phase = task::Folder::ReadSummary(context, work.directory).phase;
  if (phase == task::Phase::kRemoved)
    throw IsOver(fmt::format("task {} is removed", work.id), "bottega status");
  if (phase != task::Phase::kDone) return;
  throw IsOver(fmt::format("task {} is done", work.id),
               fmt::format("to ask for more: bottega resume {} --note '...'",
                           task::ShortNames(work.directory).Of(work.id)));
}

/// `slug` is empty for the whole story.
NamedWork OpenPartOfStory(Context& context, const git::Repository& repository,
                          const NamedWork& story, const std::string& slug) {
  const atdd::Folder folder(context, repository, story.directory);
  const atdd::State& state = folder.state();
  const std::string status = "bottega atdd status " + story.id;
  const bool is_built =
      !story.IsAtWork() && std::ranges::all_of(state.InOrder(), &atdd::ScenarioState::is_merged);
  if (state.final_pull && (state.final_pull->is_merged || is_built))
    throw IsOver(fmt::format("the story {} is finished", story.id), status);
  if (slug.empty()) return story;
  if (!state.scenarios.contains(slug))
    throw BadUsage(fmt::format("the story {} has no scenario \"{}\"", story.id, slug), status);
  if (state.scenarios.at(slug).is_merged())
    throw IsOver(fmt::format("the scenario {} is merged", slug), status);
  return ScenarioOf(story, slug);
}

NamedWork OpenNode(Context& context, const git::Repository& repository, const std::string& typed) {
  campaign::Board board(context, repository, {}, campaign::Purpose::kReport);
  const campaign::Entry entry = board.Fetch(typed);
  if (entry.issue.closed)
    throw IsOver(entry.id() + " is closed", campaign::CommandFor("status", entry.id()));
  if (!entry.record.is_managed()) campaign::RequireEntered(board, entry.id());
  board.files().directory();  // Claims the folder that its notes go in.
  return KnownWork(context, repository).Node(entry.id());
}

}  // namespace

NamedWork FindSteerable(Context& context, const git::Repository& repository,
                        const std::string& name) {
  const KnownWork known(context, repository);
  const std::size_t slash = name.find('/');
  for (const NamedWork& story : known.Stories()) {
    if (story.id == name.substr(0, slash))
      return OpenPartOfStory(context, repository, story,
                             slash == std::string::npos ? "" : name.substr(slash + 1));
  }
  // Most numbers are part of some task's time, and stopping that task would be a bad guess.
  const bool is_number = !name.empty() && name.find_first_not_of("0123456789") == std::string::npos;
  NamedWork work = is_number ? known.Node(name) : known.Find(name);
  if (work.kind == Kind::kCampaign) return OpenNode(context, repository, work.id);
  RequireOpenTask(context, work);
  return work;
}

std::string WayOnFor(Context& context, const git::Repository& repository, const NamedWork& work) {
  if (work.kind == Kind::kStory) return "bottega atdd run " + work.id.substr(0, work.id.find('/'));
  if (work.kind == Kind::kTask) {
    const std::string name = task::ShortNames(work.directory).Of(work.id);
    return ItemOfTask(task::Folder::ReadSummary(context, work.directory), work, name)
        .next.value_or("bottega status");
  }
  campaign::Board board(context, repository, {}, campaign::Purpose::kReport);
  board.Relist();
  const std::string hint = board.StatusOf(board.Fetch(work.id)).hint;
  return hint.empty() ? campaign::CommandFor("run", work.id) : hint;
}

}  // namespace bottega::overview
