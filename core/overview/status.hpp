// Everything in a repository, by what it needs. `status --json` prints these keys.
#pragma once

#include "core/atdd/folder.hpp"
#include "core/campaign/views.hpp"
#include "core/forge/pull_state.hpp"
#include "core/overview/named_work.hpp"
#include "core/task/short_names.hpp"
#include "core/task/view.hpp"

namespace bottega::overview {

/// kIdle: it can go on, but nothing is running it.
BOOST_DEFINE_ENUM_CLASS(Attention, kNeedsYou, kRunning, kIdle, kFinished)

struct Item {
  Kind kind = Kind::kTask;
  std::string id;
  std::string title;
  Attention attention = Attention::kIdle;
  std::string state;
  std::string detail;
  std::optional<std::string> next;  ///< A command.
  std::optional<double> cost_usd;
  std::optional<std::int64_t> pull_request;  ///< The number of one that is for a person to merge.
  std::optional<PullStanding> pull_state;    ///< Unless the forge was not asked, or is away.
  std::optional<std::string> repository;     ///< Its checkout, with `--all`.
};
BOOST_DESCRIBE_STRUCT(Item, (),
                      (kind, id, title, attention, state, detail, next, cost_usd, pull_request,
                       pull_state, repository))

inline constexpr const char* kSettingUp = "setup_cmd";

void SayItAwaitsLimit(Item& item, const engine::Stop& limit);

/// `name` stands for the task in commands.
Item ItemOfTask(const task::Summary& task, const NamedWork& work, const std::string& name);

/// Takes in what the forge says of the item's pull request. `name` is as above.
void TakeStanding(Item& item, PullStanding standing, const std::string& name);
/// The story, and then each of its scenarios that needs a person.
std::vector<Item> ItemsOfStory(const Context& context, const atdd::Folder& folder,
                               const NamedWork& work);
/// Each tree, and each node below its root that needs a person or is running.
std::vector<Item> ItemsOfNodes(const std::vector<campaign::NodeView>& nodes);

/// How commands name a task. A short name is for now: a later task may make it ambiguous.
enum class Naming : std::uint8_t { kShort, kWhole };

class Status {
 public:
  Status(Context& context, const git::Repository& repository, Naming naming)
      : context_(context), repository_(repository), naming_(naming) {}

  /// What needs a person comes first. One part that cannot be read hides no other: see problems().
  /// Asked again and again, it lists the tracker only now and then.
  std::vector<Item> Look();
  const Strings& problems() const { return problems_; }

 private:
  void AddTasks(std::vector<Item>& items);
  void AddStories(std::vector<Item>& items);
  void AddCampaigns(std::vector<Item>& items);
  void RelistIfDue();
  void AddStandings(std::vector<Item>& items);
  /// Nothing when the forge cannot say.
  std::optional<PullStanding> RecentStandingOf(std::int64_t number);
  void Attempt(const std::function<void()>& read);

  Context& context_;
  const git::Repository& repository_;
  Naming naming_;
  Strings problems_;
  std::optional<campaign::Board> board_;
  campaign::Forest outline_;
  std::string tracker_problem_;
  std::optional<EpochSeconds> listed_at_;
  fs::file_time_type changed_at_listing_;
  std::map<std::string, std::string> short_names_;
  std::optional<Forge> forge_;
  std::map<std::int64_t, std::pair<PullStanding, EpochSeconds>> standings_;
  EpochSeconds forge_away_until_ = 0;
};

/// A checkout of each repository in which bottega has worked, and that is still there.
std::vector<fs::path> KnownRepositories(const Paths& paths);

}  // namespace bottega::overview
