#include "core/atdd/sync.hpp"

#include <fmt/core.h>

#include "core/atdd/views.hpp"
#include "core/forge/own_part.hpp"
#include "core/git/base.hpp"
#include "core/git/branches.hpp"
#include "core/git/commits.hpp"
#include "core/git/hooks.hpp"
#include "core/git/move.hpp"
#include "core/git/refs.hpp"
#include "core/git/remote.hpp"
#include "core/git/removed.hpp"
#include "core/landing/push.hpp"
#include "core/landing/rewrites.hpp"
#include "core/markdown/embed.hpp"
#include "core/system/amounts.hpp"

namespace bottega::atdd {
namespace {

/// A trailer of the commits by which bottega brings the trunk into the integration branch. From it,
/// a new clone can tell the trunk's commits from the story's after the trunk is rewritten.
constexpr std::string_view kTrunkTrailer = "Trunk-commit: ";

PlannedIssue PlanScenario(Story& story, const Scenario& scenario) {
  PlannedIssue issue{
      .key = fmt::format("atdd/{}/scenario/{}", story.slug(), scenario.slug),
      .title = "[Scenario] " + OneLine(scenario.title.empty() ? scenario.slug : scenario.title),
      .body = fmt::format(
          "From {}:\n\n{}",
          markdown::CodeSpan(story.state().opened->spec_folder + "/" + scenario.feature),
          markdown::Fenced(scenario.text)),
      .labels = story.Labels()};
  issue.labels.push_back("level/" + scenario.level);
  if (!scenario.rule.empty()) issue.labels.push_back("rule/" + scenario.rule);
  return issue;
}

std::string TrunkTip(Story& story) {
  const std::string& remote = story.forge().base_remote();
  const std::string& trunk = story.state().opened->trunk;
  if (auto tip = git::TipOnRemote(story.repository(), remote, trunk)) return *tip;
  throw Refused(fmt::format("{} has no branch {}", remote, trunk),
                ShellLine({"git", "push", remote, trunk}));
}

void PushIntegration(Story& story, const std::string& commit, const std::string& branch,
                     const std::string& lease) {
  RequireSafeIntegrationBranch(story, branch);
  const git::Git git = story.repository().git().In(story.folder().worktree());
  if (PushWork(story.session(), git, {story.forge().base_remote(), branch, commit, lease})) return;
  throw Failed("someone pushed to " + branch + " meanwhile", story.Command("run"));
}

std::string WithTrunkTrailer(const std::string& subject, const std::string& trunk_tip) {
  return fmt::format("{}\n\n{}{}\n", subject, kTrunkTrailer, trunk_tip);
}

/// The commits removed from the trunk that the integration branch, at `tip`, is based on.
Strings OldTrunkIn(Story& story, const std::string& tip, const std::string& trunk_tip) {
  const git::Git& git = story.repository().git();
  const Opened& opened = *story.state().opened;
  const std::string messages = git.Run({"rev-list", "--format=%B", tip, "^" + trunk_tip, "--"});
  Strings recorded = git::IdsAfter(kTrunkTrailer, messages);
  recorded.push_back(opened.start);
  return git::LostForks(story.repository(), {story.forge().base_remote(), opened.trunk, trunk_tip},
                        recorded, tip);
}

/// Rebases `branch`, now at `tip`, if the trunk was rewritten under it. Returns its tip afterwards.
std::string MoveOffOldTrunk(Story& story, const std::string& branch, const std::string& tip) {
  const std::string trunk_tip = TrunkTip(story);
  const Strings old_bases = OldTrunkIn(story, tip, trunk_tip);
  if (old_bases.empty()) return tip;
  const git::Git git = story.repository().git().In(story.folder().worktree());
  const std::string& trunk = story.state().opened->trunk;
  const git::MovedWork moved =
      git::MoveWork(git, {tip, git.TreeOf(tip)}, old_bases, {trunk_tip, git.TreeOf(trunk_tip)});
  if (!moved.conflicts.empty())
    throw MustBeRebased(story.forge().base_remote(), branch, trunk, old_bases.front());
  const std::string saved = story.folder().refs() + "saved/rewritten-" + git::Abbreviated(tip);
  git::ReplaceRefs(story.repository(), {}, saved, tip);
  PushIntegration(story, moved.head, branch, tip);
  story.reporter().Progress(fmt::format(
      "{0} was rewritten, so only the own commits of {1} were moved onto the new {0}; {1} as it "
      "was is kept as {2}",
      trunk, branch, saved));
  return moved.head;
}

void CommitSpec(Story& story, const std::string& branch) {
  const git::Git git = story.repository().git().In(story.folder().worktree());
  const std::string& folder = story.state().opened->spec_folder;
  auto existing = git::TipOnRemote(story.repository(), story.forge().base_remote(), branch);
  if (existing) existing = MoveOffOldTrunk(story, branch, *existing);
  std::string tip = existing ? *existing : TrunkTip(story);

  Strings paths = git::FilesIn(git, tip, folder);
  std::erase_if(paths, [](const std::string& path) { return !IsFeatureFile(path); });
  for (const auto& [name, text] : ReadFeatures(story.folder().spec_dir()))
    paths.push_back(fmt::format("{}/{}", folder, name));
  for (const char* name : {kContextFile, kReviewFile})
    paths.push_back(fmt::format("{}/{}", folder, name));
  const git::TreeBuilder builder(git, tip);
  builder.TakeFromDisk(paths);
  const std::string tree = builder.Write();
  if (tree != git.TreeOf(tip)) {
    const std::string subject = story.CommitSubjectFor("docs", "Add the approved spec");
    const std::string message = existing ? subject + "\n" : WithTrunkTrailer(subject, tip);
    git::RunCommitHooks(git, paths, message);
    tip = git::CommitTree(git, tree, {tip}, message);
  }
  if (tip != existing) PushIntegration(story, tip, branch, existing.value_or(""));
}

/// The name from the pattern or, if that is taken, the next free one. A branch that holds this
/// story's spec is reused: bottega pushed it before a crash, or from another clone.
std::string NameIntegrationBranch(Story& story) {
  const git::Repository& repository = story.repository();
  const std::string own = story.pipeline().IntegrationBranchOf(story.slug());
  if (!git::IsBranchName(repository.git(), own)) {
    throw Refused(fmt::format("\"{}\" is not a branch name", own),
                  "correct \"integration_branch_pattern\" in .atdd-pipeline.json");
  }
  if (IsWithin("atdd/" + story.slug(), own)) {
    throw Refused(fmt::format("git cannot hold a branch {} beside the scenarios' atdd/{}/...", own,
                              story.slug()),
                  "lengthen \"integration_branch_pattern\" in .atdd-pipeline.json");
  }
  const std::string wanted = story.BranchNamed(own);
  git::RequireBranchName(repository.git(), wanted);
  RequireSafeIntegrationBranch(story, wanted);
  const std::string remote = git::BaseRemote(repository.git());
  const git::BranchNames taken = git::RemoteBranches(repository, remote);
  const auto holds_spec = [&](const std::string& branch) {
    const auto tip = git::TipOnRemote(repository, remote, branch);
    const fs::path context = fs::path(story.state().opened->spec_folder) / kContextFile;
    return tip && git::FileIn(repository.git(), *tip, context);
  };
  return git::FreeName(wanted, taken, holds_spec);
}

class Filer {
 public:
  Filer(Story& story, const IssuePlan& plan)
      : story_(story), tracker_(story.tracker()), plan_(plan) {}

  /// Creates or updates the issue. `known` is its id from the journal or issues.json, if any.
  IssueLink File(PlannedIssue planned, const std::string& known, const std::string& parent) const {
    planned.title = story_.session().PlainTextForForge(planned.title);
    const std::string body = story_.session().ForForge(planned.body);
    std::optional<sdk::Issue> issue = Find(known);
    if (!issue) {
      issue = tracker_.Create({.title = planned.title,
                               .body = AsOwnPart(body),
                               .labels = planned.labels,
                               .milestone = plan_.milestone,
                               .parent = parent,
                               .key = planned.key});
    }
    BringUpToDate(*issue, planned, body);
    return {issue->id, tracker_.ReferenceTo(*issue)};
  }

  /// Closes the issue and pull request of an unmerged scenario that the spec no longer has.
  void Withdraw(const ScenarioState& scenario) const {
    if (scenario.is_merged()) return;
    if (scenario.pull) {
      const sdk::Pull pull = story_.forge().GetPull(scenario.pull->number);
      if (pull.state == sdk::PullState::kOpen) story_.forge().Edit(pull, {.closed = true});
    }
    if (!Find(scenario.filed.issue.id)) return;
    tracker_.Comment(scenario.filed.issue.id, "The approved spec no longer has this scenario.",
                     "withdrawn");
    tracker_.Edit(scenario.filed.issue.id, {.closed = true});
  }

 private:
  std::optional<sdk::Issue> Find(const std::string& id) const {
    if (id.empty()) return std::nullopt;
    try {
      sdk::Issue issue = tracker_.GetIssue(id);
      // Check the label: an issues.json from another repository would name unrelated issues.
      return Has(issue.labels, story_.Labels().back()) ? std::optional(issue) : std::nullopt;
    } catch (const PluginError& error) {
      if (error.status() != BOTTEGA_NOT_FOUND) throw;
      return std::nullopt;
    }
  }

  void BringUpToDate(const sdk::Issue& issue, const PlannedIssue& planned,
                     const std::string& body) const {
    sdk::EditIssue edit;
    if (issue.title != planned.title) edit.title = planned.title;
    if (const std::string whole = WithOwnPart(issue.body, body); whole != issue.body)
      edit.body = whole;
    if (!plan_.milestone.empty() && issue.milestone != plan_.milestone)
      edit.milestone = plan_.milestone;
    for (const std::string& label : planned.labels) {
      if (!Has(issue.labels, label)) edit.add_labels.push_back(label);
    }
    for (const std::string& label : issue.labels) {
      const bool is_ours = label.starts_with("level/") || label.starts_with("rule/");
      if (is_ours && !Has(planned.labels, label)) edit.remove_labels.push_back(label);
    }
    const bool changes_labels = !edit.add_labels.empty() || !edit.remove_labels.empty();
    if (edit.title || edit.body || edit.milestone || changes_labels) tracker_.Edit(issue.id, edit);
  }

  Story& story_;
  const Tracker& tracker_;
  const IssuePlan& plan_;
};

}  // namespace

IssuePlan PlanIssues(Story& story, const Spec& spec) {
  const State& state = story.state();
  const std::string slug = story.slug();
  const std::string origin =
      state.told.issue.empty() ? "" : "\n\nIt comes from " + state.told.issue + ".";
  IssuePlan plan{.integration_branch =
                     state.filed ? state.filed->integration_branch : NameIntegrationBranch(story),
                 .milestone = spec.context.milestone,
                 .parent = {"atdd/" + slug + "/goal", "[Goal] " + spec.context.goal,
                            markdown::Contained(spec.context.goal_text), story.Labels()},
                 .us = {"atdd/" + slug + "/us", "[US] " + slug,
                        fmt::format("{}\n\n## Business rules\n\n{}{}",
                                    markdown::Contained(spec.context.user_story),
                                    markdown::Contained(spec.context.rules), origin),
                        story.Labels()}};
  for (const Scenario& scenario : spec.scenarios)
    plan.scenarios.push_back(PlanScenario(story, scenario));
  return plan;
}

void SyncStory(Story& story, const Spec& spec) {
  const State& state = story.state();
  const IssuePlan plan = PlanIssues(story, spec);
  RequireSafeIntegrationBranch(story, plan.integration_branch);
  const Filer filer(story, plan);
  const Filed known =
      state.filed ? *state.filed
                  : ReadIssuesFile(story.folder().spec_dir() / kIssuesFile).value_or(Filed{});
  story.reporter().Progress(fmt::format(
      "syncing {} and {}", Counted(spec.scenarios.size(), "scenario"), plan.integration_branch));
  CommitSpec(story, plan.integration_branch);

  Filed filed{spec.sha256, plan.integration_branch, filer.File(plan.parent, known.parent.id, "")};
  filed.us = filer.File(plan.us, known.us.id, filed.parent.id);
  // Mark the two parent issues as under way, so that the tracker offers them to nobody else.
  for (const std::string& id : {filed.parent.id, filed.us.id})
    story.tracker().Edit(id, {.activity = sdk::Activity::kUnderWay});
  for (std::size_t i = 0; i < spec.scenarios.size(); ++i) {
    const auto earlier =
        std::ranges::find(known.scenarios, spec.scenarios[i].slug, &Scenario::slug);
    const std::string id = earlier == known.scenarios.end() ? "" : earlier->issue.id;
    filed.scenarios.push_back({spec.scenarios[i], filer.File(plan.scenarios[i], id, filed.us.id)});
  }
  for (const ScenarioState* scenario : state.InOrder()) {
    if (std::ranges::count(spec.scenarios, scenario->filed.slug, &Scenario::slug) == 0)
      filer.Withdraw(*scenario);
  }
  story.folder().Record(filed);
}

void RequireSafeIntegrationBranch(Story& story, const std::string& branch) {
  if (!git::IsTrunk(story.trunks(), branch)) return;
  throw Refused(
      fmt::format(
          "the integration branch would be {}, which is a trunk: only a person merges into that",
          branch),
      "change \"integration_branch_pattern\" or \"trunk_branch\" in .atdd-pipeline.json");
}

std::string IntegrationTip(Story& story) {
  const std::string& remote = story.forge().base_remote();
  const std::string& branch = story.state().filed->integration_branch;
  const std::string refspec = fmt::format("{}/{}:refs/heads/{}", remote, branch, branch);
  return git::RequireOnRemote(story.repository(), remote, branch,
                              "put it back: " + ShellLine({"git", "push", remote, refspec}));
}

std::string FollowTrunk(Story& story) {
  const std::string& branch = story.state().filed->integration_branch;
  const Lane::Claim no_landing(story.session().LaneOf(branch));
  return MoveOffOldTrunk(story, branch, IntegrationTip(story));
}

void TakeInTrunk(Story& story) {
  const git::Git git = story.repository().git().In(story.folder().worktree());
  const std::string& branch = story.state().filed->integration_branch;
  const std::string& trunk = story.state().opened->trunk;
  const std::string tip = FollowTrunk(story);
  const std::string trunk_tip = TrunkTip(story);
  if (git.IsAncestor(trunk_tip, tip)) return;
  const auto tree = git::MergedTree(git, tip, trunk_tip);
  if (!tree) {
    story.reporter().Warning(
        fmt::format("{} conflicts with {}, so it was not merged in", trunk, branch));
    return;
  }
  story.reporter().Progress(fmt::format("merging {} into {}", trunk, branch));
  const std::string message =
      WithTrunkTrailer(fmt::format("Merge {} into {}", trunk, branch), trunk_tip);
  PushIntegration(story, git::CommitTree(git, *tree, {tip, trunk_tip}, message), branch, tip);
}

}  // namespace bottega::atdd
