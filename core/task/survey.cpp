#include "core/task/survey.hpp"

#include <fmt/format.h>

#include "core/forge/watch.hpp"
#include "core/markdown/outline.hpp"
#include "core/task/catalog.hpp"

namespace bottega::task {
namespace {

/// A planner would replace what a person is writing.
bool IsBeingPlannedByHand(const Folder& folder) {
  return folder.state().phase() == Phase::kNew && !folder.state().created.orders.is_quick &&
         !markdown::Visible(folder.ReadDocument().Body(Part::kOverview)).empty();
}

}  // namespace

std::vector<Prospect> Survey::Look() {
  std::vector<Prospect> prospects;
  for (const fs::path& directory : Catalog(run_.context(), run_.repository()).Directories()) {
    if (merged_.contains(directory.filename())) continue;
    try {
      prospects.push_back(LookAt(directory));
    } catch (const Error& error) {
      if (Interrupted()) throw;
      // Its pull request may be open, for all that is known.
      prospects.push_back({.directory = directory, .awaits_merge = true, .obstacle = error.what()});
      const std::string warning =
          fmt::format("{}: {}", directory.filename().string(), error.what());
      if (warnings_.insert(warning).second) run_.context().reporter.Warning(warning);
    }
  }
  return prospects;
}

Prospect Survey::LookAt(const fs::path& directory) {
  const Folder folder(run_.context(), directory);
  const State& state = folder.state();
  Prospect prospect{.directory = directory};
  const std::optional<sdk::Pull> pull = PullOf(state);
  if (pull && pull->state == sdk::PullState::kMerged) merged_.insert(state.created.id);
  if (pull && pull->state != sdk::PullState::kOpen) return prospect;
  prospect.awaits_merge = pull.has_value();
  prospect.will_add_a_pull = !pull && state.created.orders.opens_pull_request;
  if (state.removed) return prospect;

  prospect.obstacle = HoldOn(state, directory);
  if (!prospect.obstacle.empty()) return prospect;
  if (pull && looks_for_upkeep_ && state.phase() == Phase::kDone)
    prospect.upkeep = UpkeepFor(state, *pull);
  const bool has_late_note =
      state.phase() == Phase::kDone && !UnreadNotes(directory, state).empty();
  prospect.can_move = prospect.upkeep != Upkeep::kNone || has_late_note ||
                      (MoveFor(state, true) != Move::kNone && !IsBeingPlannedByHand(folder));
  return prospect;
}

std::string Survey::HoldOn(const State& state, const fs::path& directory) {
  if (std::ranges::count(state.runs, role::kImplementer, &Dispatched::role) > 0) return {};
  for (const std::string& id : state.created.orders.after) {
    if (merged_.contains(id)) continue;
    const Folder earlier(run_.context(), directory.parent_path() / id);
    const auto pull = PullOf(earlier.state());
    if (pull && pull->state == sdk::PullState::kMerged) continue;
    const bool is_given_up =
        pull ? pull->state == sdk::PullState::kClosed : earlier.state().removed.has_value();
    if (!is_given_up) return fmt::format("it comes after {}, which is not merged", id);
    return fmt::format(
        "it comes after {}, which was given up; `rm` it, or go on without that: bottega {} {}", id,
        NextVerb(state.phase(), state.stop()), state.created.id);
  }
  return {};
}

std::optional<sdk::Pull> Survey::PullOf(const State& state) {
  if (!state.pull) return std::nullopt;
  // `prune` clears only what is merged.
  if (state.removed && state.removed->saved.empty())
    return sdk::Pull{.state = sdk::PullState::kMerged};
  return forge().GetPull(state.pull->number);
}

Upkeep Survey::UpkeepFor(const State& state, const sdk::Pull& pull) {
  if (pull.mergeability == sdk::Mergeability::kConflicting) return Upkeep::kConflict;
  const Strings marks = LookForWork(forge(), pull, state.answered_marks).feedback.marks;
  const auto is_new = [&](const std::string& mark) { return !Has(state.answered_marks, mark); };
  return std::ranges::any_of(marks, is_new) ? Upkeep::kFeedback : Upkeep::kNone;
}

const Forge& Survey::forge() {
  if (!forge_) forge_ = Forge::Choose(run_.context(), run_.repository(), run_.settings());
  return *forge_;
}

}  // namespace bottega::task
