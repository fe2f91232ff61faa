#include "core/task/survey.hpp"

#include <fmt/format.h>

#include "core/forge/watch.hpp"
#include "core/git/remote.hpp"
#include "core/markdown/outline.hpp"
#include "core/system/interrupt.hpp"
#include "core/task/catalog.hpp"

namespace bottega::task {
namespace {

/// Whether a person is writing the plan, which a planner would overwrite.
bool IsBeingPlannedByHand(const Folder& folder) {
  return folder.state().phase() == Phase::kNew && !folder.state().created.orders.is_quick &&
         !markdown::Visible(folder.ReadDocument().Body(Part::kOverview)).empty();
}

}  // namespace

std::vector<BacklogItem> Survey::Look() {
  std::vector<BacklogItem> items;
  for (const fs::path& directory :
       Catalog(session_.context(), session_.repository()).Directories()) {
    if (merged_.contains(directory.filename())) continue;
    try {
      items.push_back(LookAt(directory));
    } catch (const std::exception& exception) {
      ThrowIfInterrupted();
      const Error error = ErrorOf(exception);
      // The task's pull request may be open, so it counts towards --max-open.
      items.push_back({.directory = directory, .awaits_merge = true, .obstacle = error.what()});
      const std::string warning =
          fmt::format("{}: {}", directory.filename().string(), error.what());
      if (warnings_.insert(warning).second) session_.context().reporter.Warning(warning);
    }
  }
  return items;
}

BacklogItem Survey::LookAt(const fs::path& directory) {
  const Folder folder(session_.context(), directory);
  const State& state = folder.state();
  BacklogItem item{.directory = directory};
  const std::optional<sdk::Pull> pull = PullOf(state);
  if (pull && pull->state == sdk::PullState::kMerged) merged_.insert(state.created.id);
  if (pull && pull->state != sdk::PullState::kOpen) return item;
  item.awaits_merge = pull.has_value();
  item.will_add_a_pull = !pull && state.created.orders.opens_pull_request;
  if (state.removed) return item;

  item.obstacle = HoldOn(state, directory);
  if (!item.obstacle.empty()) return item;
  if (pull && session_.policy().watches && state.phase() == Phase::kDone)
    item.upkeep = UpkeepFor(state, *pull);
  const bool has_late_note =
      state.phase() == Phase::kDone && !UnreadNotes(directory, state).empty();
  const Move move = state.next_move();
  item.can_move = item.upkeep != Upkeep::kNone || has_late_note ||
                  (move.verb != Verb::kNone && !move.needs_person && !IsBeingPlannedByHand(folder));
  return item;
}

std::string Survey::HoldOn(const State& state, const fs::path& directory) {
  if (state.has_implementer_run()) return {};
  for (const std::string& id : state.created.orders.after) {
    if (merged_.contains(id)) continue;
    const Folder earlier(session_.context(), directory.parent_path() / id);
    const auto pull = PullOf(earlier.state());
    if (pull && pull->state == sdk::PullState::kMerged) continue;
    const bool is_given_up =
        pull ? pull->state == sdk::PullState::kClosed : earlier.state().removed.has_value();
    if (!is_given_up) return fmt::format("it comes after {}, which is not merged", id);
    return fmt::format("it comes after {}, which was given up; `rm` it, or go on without that: {}",
                       id, CommandOf(state.next_move(), state.created.id));
  }
  return {};
}

std::optional<sdk::Pull> Survey::PullOf(const State& state) {
  if (!state.pull) return std::nullopt;
  if (state.removed && state.removed->was_pruned())
    return sdk::Pull{.state = sdk::PullState::kMerged};
  return forge().GetPull(state.pull->number);
}

Upkeep Survey::UpkeepFor(const State& state, const sdk::Pull& pull) {
  const git::Repository& repository = session_.repository();
  // Use the pull request's own base, so that a retargeted one still takes feedback.
  const PullStatus status = ReadPull(
      forge(), repository.git(), pull,
      {.target = pull.base,
       .commit = state.pull->commit,
       .answered = state.answered_marks,
       .target_tip =
           [&] {
             return git::RequireOnRemote(repository, forge().base_remote(), state.created.base);
           },
       .have_others_pushed = [&] { return pull.head_commit != state.pull->commit; }});
  const auto is_new = [&](const std::string& mark) { return !Has(state.answered_marks, mark); };
  if (status.outcome == PullOutcome::kConflicting) return Upkeep::kConflict;
  if (status.outcome == PullOutcome::kMoved)
    return pull.mergeability == sdk::Mergeability::kConflicting ? Upkeep::kConflict
                                                                : Upkeep::kFeedback;
  return std::ranges::any_of(status.feedback.marks, is_new) ? Upkeep::kFeedback : Upkeep::kNone;
}

const Forge& Survey::forge() {
  if (!forge_)
    forge_ = Forge::Choose(session_.context(), session_.repository(), session_.settings());
  return *forge_;
}

}  // namespace bottega::task
