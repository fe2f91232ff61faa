// Everything in a repository, by what it needs. `status --json` prints these keys.
#pragma once

#include "core/atdd/folder.hpp"
#include "core/campaign/views.hpp"
#include "core/overview/named_work.hpp"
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
};
BOOST_DESCRIBE_STRUCT(Item, (), (kind, id, title, attention, state, detail, next, cost_usd))

void SayItAwaitsLimit(Item& item, const engine::Stop& limit);

Item ItemOfTask(const task::Summary& task, const NamedWork& work);
/// The story, and then each of its scenarios that needs a person.
std::vector<Item> ItemsOfStory(const Context& context, const atdd::Folder& folder,
                               const NamedWork& work);
/// Each tree, and each node below its root that needs a person or is running.
std::vector<Item> ItemsOfNodes(const std::vector<campaign::NodeView>& nodes);

class Status {
 public:
  Status(Context& context, const git::Repository& repository)
      : context_(context), repository_(repository) {}

  /// What needs a person comes first. One part that cannot be read hides no other: see problems().
  /// Asked again and again, it lists the tracker only now and then.
  std::vector<Item> Look();
  const Strings& problems() const { return problems_; }

 private:
  void AddTasks(std::vector<Item>& items);
  void AddStories(std::vector<Item>& items);
  void AddCampaigns(std::vector<Item>& items);
  void RelistIfDue();
  void Attempt(const std::function<void()>& read);

  Context& context_;
  const git::Repository& repository_;
  Strings problems_;
  std::optional<campaign::Board> board_;
  campaign::Forest outline_;
  std::string tracker_problem_;
  std::optional<EpochSeconds> listed_at_;
  fs::file_time_type changed_at_listing_;
};

}  // namespace bottega::overview
