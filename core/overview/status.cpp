#include "core/overview/status.hpp"

#include "core/dispatch/opening.hpp"
#include "core/node/project_marks.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/log.hpp"
#include "core/task/catalog.hpp"
#include "core/task/folder.hpp"

namespace bottega::overview {
namespace {

/// Corrects the status of a node that only runs setup_cmd or waits out a usage limit. It holds its
/// lock, and so looks as if an agent were running.
void NoteLimit(Item& item, std::vector<NamedWork> parts) {
  if (item.attention != Attention::kRunning) return;
  std::ranges::move(ScenariosOf(parts.front()), std::back_inserter(parts));
  if (std::ranges::any_of(parts, IsSettingUp, &NamedWork::directory)) {
    item.detail = kSettingUp;
    return;
  }
  std::optional<engine::Stop> limit;
  for (const NamedWork& part : parts) {
    const std::vector<StoredRun> runs = RunsOf(part);
    if (runs.empty()) continue;
    const Receipt& last = runs.back().receipt;
    if (last.status == RunStatus::kRunning) return;
    if (stop::Takes(last.failure, stop::Cure::kAwaitLimit)) limit = last.failure;
  }
  if (limit) SayItAwaitsLimit(item, *limit);
}

}  // namespace

std::vector<Item> Status::Look() {
  problems_.clear();
  std::vector<Item> items;
  AddTasks(items);
  AddStories(items);
  AddCampaigns(items);
  AddStandings(items);
  std::map<Attention, std::vector<Item>> groups;
  for (Item& item : items) groups[item.attention].push_back(std::move(item));
  items.clear();
  for (auto& [attention, group] : groups) std::ranges::move(group, std::back_inserter(items));
  return items;
}

void Status::Attempt(const std::function<void()>& read) {
  try {
    read();
  } catch (const std::exception& exception) {
    ThrowIfInterrupted();
    const Error error = ErrorOf(exception);
    problems_.push_back(OneLine(error.what()) + "; " + error.hint());
  }
}

void Status::AddTasks(std::vector<Item>& items) {
  constexpr std::size_t kMostShortened = 200;  // Shortening compares a name with all the others.
  const std::vector<fs::path> directories = task::Catalog(context_, repository_).Directories();
  if (directories.empty()) return;
  const task::ShortNames names(directories.front());
  std::size_t later = directories.size();
  for (const fs::path& directory : directories) {
    const std::string id = directory.filename();
    const bool is_shortened = --later < kMostShortened && naming_ == Naming::kShort;
    const std::string& name = short_names_[id] = is_shortened ? names.Of(id) : id;
    Attempt([&] {
      items.push_back(ItemOfTask(task::Folder::ReadSummary(context_, directory),
                                 KnownWork::Task(directory), name));
    });
  }
}

std::optional<PullStanding> Status::RecentStandingOf(std::int64_t number) {
  constexpr EpochSeconds kFreshSeconds = 60;
  const EpochSeconds now = context_.clock.Now();
  if (const auto known = standings_.find(number); known != standings_.end()) {
    const auto& [standing, time] = known->second;
    if (standing == PullStanding::kMerged || now < time + kFreshSeconds) return standing;
  }
  if (now < forge_away_until_) return std::nullopt;
  try {
    if (!forge_) forge_ = Forge::Choose(context_, repository_, SettingsOf(repository_));
    return (standings_[number] = {StandingOf(*forge_, number), now}).first;
  } catch (const Error& error) {
    LogDebug("cannot ask about pull request {}: {}", number, error.what());
    forge_away_until_ = now + kFreshSeconds;
    return std::nullopt;
  }
}

void Status::AddStandings(std::vector<Item>& items) {
  constexpr int kMostAsked = 30;
  int asked = 0;
  for (auto item = items.rbegin(); item != items.rend() && asked < kMostAsked; ++item) {
    if (!item->pull_request) continue;
    ++asked;
    if (const auto standing = RecentStandingOf(*item->pull_request))
      TakeStanding(*item, *standing, short_names_[item->id]);
  }
}

void Status::AddStories(std::vector<Item>& items) {
  for (const NamedWork& story : KnownWork(context_, repository_).Stories()) {
    Attempt([&] {
      const atdd::Folder folder(context_, repository_, story.directory);
      if (!folder.state().opened) return;
      std::vector<Item> own = ItemsOfStory(context_, folder, story);
      NoteLimit(own.front(), {story});
      std::ranges::move(own, std::back_inserter(items));
    });
  }
}

void Status::RelistIfDue() {
  constexpr EpochSeconds kAfterOwnChange = 5;
  constexpr EpochSeconds kAfterNone = 60;
  // Each write to the tracker from this clone first touches this folder, so its time shows changes.
  std::error_code no_folder;
  const auto changed =
      fs::last_write_time(campaign::PrivatePathOf(repository_, "any", "").parent_path(), no_folder);
  const EpochSeconds now = context_.clock.Now();
  const EpochSeconds pause = changed != changed_at_listing_ ? kAfterOwnChange : kAfterNone;
  if (listed_at_ && now < *listed_at_ + pause) return;
  listed_at_ = now;
  changed_at_listing_ = changed;
  tracker_problem_.clear();
  bool has_settings = false;
  try {
    WrittenInCheckout(repository_);
    has_settings = true;
    if (!board_) board_.emplace(context_, repository_);
    outline_ = board_->store().ListOutline();
  } catch (const Error& error) {
    // Someone who runs only tasks need not have set a tracker up.
    if (no_folder && has_settings && error.kind() == ErrorKind::kRefused) return;
    tracker_problem_ = "cannot list campaigns: " + OneLine(error.what()) + "; " + error.hint();
  }
}

void Status::AddCampaigns(std::vector<Item>& items) {
  RelistIfDue();
  if (!tracker_problem_.empty()) problems_.push_back(tracker_problem_);
  if (!board_) return;
  const KnownWork works(context_, repository_);
  for (Item& item : ItemsOfNodes(campaign::ViewsOf(*board_, outline_, ""))) {
    NoteLimit(item, {works.Node(item.id)});
    items.push_back(std::move(item));
  }
}

std::vector<fs::path> KnownRepositories(const Paths& paths) {
  std::set<fs::path> checkouts;
  for (const char* kind : {"tasks", "stories", "campaigns"}) {
    for (const fs::path& git_dir : MarkedRepositories(paths.data / kind)) {
      if (fs::exists(git_dir))
        checkouts.insert(git_dir.filename() == ".git" ? git_dir.parent_path() : git_dir);
    }
  }
  return {checkouts.begin(), checkouts.end()};
}

}  // namespace bottega::overview
