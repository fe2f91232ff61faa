#include "core/overview/status.hpp"

#include "core/git/remote.hpp"
#include "core/system/interrupt.hpp"
#include "core/task/catalog.hpp"
#include "core/task/store.hpp"

namespace bottega::overview {

std::vector<Item> Status::Look() {
  problems_.clear();
  std::vector<Item> items;
  AddTasks(items);
  AddStories(items);
  AddCampaigns(items);
  std::ranges::stable_sort(items, {}, &Item::attention);
  return items;
}

void Status::Attempt(const std::function<void()>& read) {
  try {
    read();
  } catch (const Error& error) {
    if (Interrupted()) throw;
    problems_.push_back(OneLine(error.what()) + "; " + error.hint());
  }
}

void Status::AddTasks(std::vector<Item>& items) {
  for (const fs::path& directory : task::Catalog(context_, repository_).Directories()) {
    Attempt([&] {
      items.push_back(
          ItemOfTask(task::Store::ReadSummary(context_, directory), Subjects::Task(directory)));
    });
  }
}

void Status::AddStories(std::vector<Item>& items) {
  for (const Subject& story : Subjects(context_, repository_).Stories()) {
    Attempt([&] {
      const atdd::Store store(context_, repository_, story.directory);
      if (!store.state().opened) return;
      std::ranges::move(ItemsOfStory(context_, store, story), std::back_inserter(items));
    });
  }
}

void Status::RelistIfDue() {
  constexpr EpochSeconds kAfterOwnChange = 5;
  constexpr EpochSeconds kAfterNone = 60;
  // Whatever bottega writes to the tracker from this clone, it first notes there.
  std::error_code no_folder;
  const auto changed =
      fs::last_write_time(campaign::PrivatePathOf(repository_, "any", "").parent_path(), no_folder);
  const EpochSeconds now = context_.clock.Now();
  const EpochSeconds pause = changed != changed_at_listing_ ? kAfterOwnChange : kAfterNone;
  if (listed_at_ && now < *listed_at_ + pause) return;
  listed_at_ = now;
  changed_at_listing_ = changed;
  tracker_problem_.clear();
  // A repository with no remote has no tracker, and that is no fault.
  if (no_folder && !git::HasRemote(repository_.git(), git::BaseRemote(repository_.git()))) return;
  try {
    if (!board_) board_.emplace(context_, repository_);
    board_->Relist();
  } catch (const Error& error) {
    if (Interrupted()) throw;
    tracker_problem_ = "cannot list campaigns: " + OneLine(error.what());
  }
}

void Status::AddCampaigns(std::vector<Item>& items) {
  RelistIfDue();
  if (!tracker_problem_.empty()) problems_.push_back(tracker_problem_);
  if (!board_) return;
  std::ranges::move(ItemsOfNodes(campaign::ViewsOf(*board_, "")), std::back_inserter(items));
}

}  // namespace bottega::overview
