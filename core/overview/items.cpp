// Turns the state of tasks, stories and campaigns into the rows of `bottega status`.
#include <fmt/core.h>

#include "core/atdd/spec.hpp"
#include "core/atdd/views.hpp"
#include "core/forge/watch.hpp"
#include "core/overview/status.hpp"
#include "core/task/review.hpp"

namespace bottega::overview {
namespace {

void Ask(Item& item, const std::string& detail, const std::string& command) {
  item.attention = Attention::kNeedsYou;
  item.detail = OneLine(detail);
  item.next = command;
}

bool AwaitsMerge(const atdd::ScenarioState& scenario) {
  return scenario.pull && std::ranges::any_of(scenario.position.floors, [](const auto& floor) {
           return AwaitsPerson(floor.second);
         });
}

std::optional<Item> ItemOfScenario(const std::string& story, const atdd::ScenarioState& scenario) {
  const std::string& slug = scenario.filed.slug;
  Item item{.kind = Kind::kStory, .id = story + "/" + slug, .title = scenario.filed.title};
  const std::string next = scenario.NextCommand(story);
  if (scenario.escalation) {
    item.state = "escalated";
    Ask(item, scenario.escalation->reason, next);
  } else if (scenario.position.parked) {
    item.state = "stopped";
    Ask(item, scenario.position.parked->stop.detail, next);
  } else if (!scenario.is_merged() && AwaitsMerge(scenario)) {
    item.state = "waiting";
    Ask(item, "merge " + scenario.pull->url, next);
    item.pull_request = scenario.pull->number;
  }
  return item.next ? std::optional(item) : std::nullopt;
}

void DescribeIdleStory(Item& item, const atdd::Folder& folder, atdd::Stage stage) {
  const atdd::State& state = folder.state();
  const fs::path questions = folder.spec_dir() / atdd::kQuestionsFile;
  item.next = CommandOf(
      atdd::NextMoveOfStory(stage == atdd::Stage::kApproval ? Need::kApproval : Need::kWork),
      item.id);
  // With every scenario settled, only a retry of the escalated ones moves the story.
  if (stage == atdd::Stage::kFinalPr &&
      !std::ranges::all_of(state.InOrder(), &atdd::ScenarioState::is_merged))
    item.next = CommandOf({Verb::kResume}, item.id);
  if (stage >= atdd::Stage::kDone) {
    item.attention = Attention::kFinished;
    item.next.reset();
  } else if (stage == atdd::Stage::kApproval) {
    Ask(item, "read the scenarios in " + folder.spec_dir().string(), *item.next);
  } else if (stage < atdd::Stage::kApproval && state.position.parked) {
    Ask(item, state.position.parked->stop.detail, *item.next);
  }
  if (stage < atdd::Stage::kApproval && fs::exists(questions))
    Ask(item, "answer in " + questions.string(), *item.next);
  if (stage == atdd::Stage::kFinalPr && state.final_pull && state.final_pull->is_complete) {
    Ask(item, "review and merge " + state.final_pull->url, *item.next);
    item.pull_request = state.final_pull->number;
  }
}

struct TreeTotals {
  const campaign::NodeView* root = nullptr;
  std::map<campaign::State, int> states;
  int nodes = 0;
  std::optional<double> cost_usd;
};

Item ItemOfNode(const campaign::NodeView& node) {
  Item item{.kind = Kind::kCampaign,
            .id = node.id,
            .title = OneLine(node.title),
            .state = sdk::NameOf(node.state),
            .cost_usd = node.cost_usd};
  if (node.state == campaign::State::kRunning) {
    item.attention = Attention::kRunning;
    item.detail = node.step.value_or("");
  }
  if (node.next) Ask(item, node.reason.value_or(""), *node.next);
  if (node.next && node.state == campaign::State::kWaiting) item.pull_request = node.pull_request;
  return item;
}

Item ItemOfTree(TreeTotals tree) {
  using enum campaign::State;
  Item item = ItemOfNode(*tree.root);
  item.cost_usd = tree.cost_usd;
  if (item.attention == Attention::kNeedsYou) return item;
  if (tree.nodes > 1)
    item.detail = fmt::format("{} of {} nodes closed", tree.states[kClosed], tree.nodes);
  if (tree.root->state == kClosed) {
    item.attention = Attention::kFinished;
  } else if (tree.states[kRunning] > 0) {
    item.attention = Attention::kRunning;
    item.state = "running";
  } else {
    item.next = campaign::CommandFor(tree.states[kReady] > 0 ? "run" : "status", item.id);
  }
  return item;
}

bool IsFinishedReview(const task::Summary& task) {
  if (!task.reviews) return false;
  return task.stopped ? task::IsVerdict(*task.stopped) : task.phase == task::Phase::kDone;
}

/// Fills in `item` and returns true if the task is finished or running.
bool DescribeUnlessWaiting(Item& item, const task::Summary& task, const NamedWork& work) {
  using enum task::Phase;
  if (task.phase == kRemoved || (task.phase == kDone && task.pushed && task.proved)) {
    item.attention = Attention::kFinished;
    if (task.pull_request) item.detail = task.pull_request->url;
    if (task.pull_request && task.phase == kDone) item.pull_request = task.pull_request->number;
    return true;
  }
  if (IsFinishedReview(task)) {
    item.attention = Attention::kFinished;
    item.state = "reviewed";
    item.detail = task.stopped ? OneLine("needs work: " + task.stopped->detail) : "ready";
    return true;
  }
  if (IsSettingUp(work.directory)) {
    item.state = "running";
    item.detail = kSettingUp;
  } else if (task.phase == kRunning || task.phase == kPlanning) {
    item.detail = task.next_role.value_or("");
    if (task.phase == kRunning)
      item.detail += fmt::format(", round {} of {}", task.round, task.rounds);
  } else if (stop::Takes(task.stopped, stop::Cure::kAwaitLimit) && work.IsAtWork()) {
    SayItAwaitsLimit(item, *task.stopped);
  } else {
    return false;
  }
  item.attention = Attention::kRunning;
  return true;
}

}  // namespace

void SayItAwaitsLimit(Item& item, const engine::Stop& limit) {
  item.state = "waiting";
  item.detail = "for the usage limit to end";
  if (limit.resets_at) item.detail += ", at " + LocalTime(*limit.resets_at);
}

Item ItemOfTask(const task::Summary& task, const NamedWork& work, const std::string& name) {
  using enum task::Phase;
  Item item{.id = task.id,
            .title = task.title,
            .state = sdk::NameOf(task.phase),
            .cost_usd = task.cost_usd};
  const std::string document = work.directory / "task.md";
  const std::string next = CommandOf(task.next.value(), name);
  if (DescribeUnlessWaiting(item, task, work)) return item;
  if (task.stopped) {
    const std::string pull = task.pushed ? "; pushed as it is to " + task.pull_request->url : "";
    Ask(item, task.stopped->reason + ": " + task.stopped->detail + pull, next);
  } else if (task.phase == kQuestions) {
    Ask(item, "answer in " + document, next);
  } else if (task.phase == kPlanned) {
    Ask(item, "read the plan in " + document, next);
  } else if (task.phase == kDone) {
    Ask(item, task.proved ? "reviewed, and not pushed yet" : "its work changed after the review",
        next);
  } else if (task.is_queued) {
    item.detail = task.after.empty() ? "queued" : "queued, after " + Summarize(task.after);
    item.next = "bottega run --all";
  } else {
    item.next = next;
  }
  return item;
}

void TakeStanding(Item& item, PullStanding standing, const std::string& name) {
  item.pull_state = standing;
  if (item.kind != Kind::kTask) return;
  if (standing == PullStanding::kConflicting)
    Ask(item, item.detail + " conflicts with its base", "bottega sync " + name);
  if (standing == PullStanding::kFailing)
    Ask(item, "a check fails on " + item.detail, fmt::format("bottega resume {} --from-pr", name));
}

std::vector<Item> ItemsOfStory(const Context& context, const atdd::Folder& folder,
                               const NamedWork& work) {
  const atdd::State& state = folder.state();
  const atdd::Stage stage = atdd::StageOf(state, folder.spec_dir(), context.paths.profiles);
  Item story{.kind = Kind::kStory,
             .id = work.id,
             .title = atdd::ReadContext(atdd::TextIn(folder.spec_dir() / atdd::kContextFile)).goal,
             .state = sdk::NameOf(stage),
             .cost_usd = state.total_cost_usd()};
  const auto scenarios = state.InOrder();
  if (!scenarios.empty()) {
    story.detail = fmt::format("{} of {} scenarios merged",
                               std::ranges::count_if(scenarios, &atdd::ScenarioState::is_merged),
                               scenarios.size());
  }
  if (work.IsAtWork()) {
    story.attention = Attention::kRunning;
  } else {
    DescribeIdleStory(story, folder, stage);
  }
  std::vector<Item> items{story};
  for (const atdd::ScenarioState* scenario : scenarios) {
    const auto item = ItemOfScenario(work.id, *scenario);
    if (item && stage < atdd::Stage::kDone) items.push_back(*item);
  }
  return items;
}

std::vector<Item> ItemsOfNodes(const std::vector<campaign::NodeView>& nodes) {
  std::map<std::string, const campaign::NodeView*> managed;
  for (const campaign::NodeView& node : nodes) {
    if (node.route || node.next) managed[node.id] = &node;
  }
  std::vector<TreeTotals> trees;
  std::map<std::string, std::size_t> places;
  std::vector<Item> below;
  for (const campaign::NodeView& node : nodes) {
    if (!managed.contains(node.id)) continue;
    const campaign::NodeView* root = &node;
    // Parents that were edited by hand may form a cycle.
    for (std::size_t depth = 0;
         depth < managed.size() && managed.contains(root->parent.value_or("")); ++depth)
      root = managed.at(*root->parent);
    if (places.try_emplace(root->id, trees.size()).second) trees.push_back({root});
    TreeTotals& tree = trees[places.at(root->id)];
    ++tree.nodes;
    ++tree.states[node.state];
    if (node.cost_usd) tree.cost_usd = tree.cost_usd.value_or(0) + *node.cost_usd;
    if (Item item = ItemOfNode(node); root != &node && item.attention != Attention::kIdle)
      below.push_back(std::move(item));
  }
  std::vector<Item> items;
  items.reserve(trees.size() + below.size());
  for (const TreeTotals& tree : trees) items.push_back(ItemOfTree(tree));
  std::ranges::move(below, std::back_inserter(items));
  return items;
}

}  // namespace bottega::overview
