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

void RequireOpenStory(Context& context, const git::Repository& repository, const NamedWork& work) {
  const atdd::Folder folder(context, repository,
                            atdd::StoryDirectory(context.paths, repository, work.story()));
  const atdd::State& state = folder.state();
  const std::string show = "bottega show " + work.story();
  folder.RequireNotRemoved();
  const bool is_built =
      !work.IsAtWork() && std::ranges::all_of(state.InOrder(), &atdd::ScenarioState::is_merged);
  if (state.final_pull && (state.final_pull->is_merged || is_built))
    throw IsOver(fmt::format("the story {} is finished", work.story()), show);
  if (!work.scenario().empty() && state.scenarios.at(work.scenario()).is_merged())
    throw IsOver(fmt::format("the scenario {} is merged", work.scenario()), show);
}

NamedWork OpenNode(Context& context, const git::Repository& repository, const std::string& typed) {
  campaign::Board board(context, repository, {}, campaign::Purpose::kReport);
  const campaign::Entry entry = board.store().Load(typed);
  if (entry.issue.closed)
    throw IsOver(entry.id() + " is closed", campaign::CommandFor("status", entry.id()));
  if (!entry.record.is_managed()) campaign::RequireEntered(board, entry.id());
  board.files().directory();  // Creates the folder that the node's notes go in.
  return KnownWork(context, repository).Node(entry.id());
}

}  // namespace

NamedWork FindSteerable(Context& context, const git::Repository& repository,
                        const std::string& name) {
  NamedWork work = KnownWork(context, repository).Find(name);
  // Most numbers are part of some task's time, and stopping that task would be a bad guess.
  if (work.kind == Kind::kTask && IsNumber(name)) return OpenNode(context, repository, name);
  if (work.kind == Kind::kCampaign) return OpenNode(context, repository, work.id);
  if (work.kind == Kind::kStory) RequireOpenStory(context, repository, work);
  if (work.kind == Kind::kTask) RequireOpenTask(context, work);
  return work;
}

std::string WayOnFor(Context& context, const git::Repository& repository, const NamedWork& work) {
  if (work.kind == Kind::kStory) return CommandOf(atdd::NextMoveOfStory(Need::kWork), work.story());
  if (work.kind == Kind::kTask) {
    const std::string name = task::ShortNames(work.directory).Of(work.id);
    return ItemOfTask(task::Folder::ReadSummary(context, work.directory), work, name)
        .next.value_or("bottega status");
  }
  campaign::Board board(context, repository, {}, campaign::Purpose::kReport);
  board.store().Relist();
  const std::string hint = board.StatusOf(board.store().Load(work.id)).hint;
  return hint.empty() ? campaign::CommandFor("run", work.id) : hint;
}

}  // namespace bottega::overview
