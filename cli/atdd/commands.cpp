#include <fmt/core.h>

#include "cli/atdd/steps.hpp"
#include "cli/handlers.hpp"
#include "cli/input.hpp"
#include "cli/json_output.hpp"
#include "cli/render.hpp"
#include "cli/work/verbs.hpp"
#include "core/atdd/naming.hpp"
#include "core/atdd/removal.hpp"
#include "core/atdd/views.hpp"
#include "core/system/amounts.hpp"
#include "core/system/interrupt.hpp"

namespace bottega::cli {
namespace {

constexpr int kUsualWorkflowJobs = 4;

atdd::Mode ModeFrom(const Arguments& arguments, const atdd::Pipeline& pipeline) {
  const bool has_jobs = arguments.Count("--jobs", kMostJobs) > 1;
  const auto named = Choice<atdd::Mode>(arguments, "--stage3");
  if (has_jobs && named == atdd::Mode::kSequential) {
    throw BadUsage("--jobs above 1 means workflow mode", "leave out --jobs, or --stage3");
  }
  return has_jobs ? atdd::Mode::kWorkflow : named.value_or(pipeline.stage3_mode);
}

atdd::RunOptions RunOptionsFrom(const Arguments& arguments, const atdd::Pipeline& pipeline) {
  const auto ways =
      std::ranges::count_if(Strings{"--story", "--story-file", "--issue"},
                            [&](const std::string& name) { return arguments.Has(name); });
  if (ways > 1)
    throw BadUsage("the story was given twice", "give one of --story, --story-file and --issue");
  if (arguments.Has("--dry-run") && arguments.Has("--force"))
    throw BadUsage("--force replaces work, which a dry run does not", "leave out one of them");
  atdd::RunOptions options{
      .story = arguments.Has("--story-file")
                   ? ReadGivenFile(arguments, "--story-file", atdd::kMaxStoryBytes)
                   : arguments.Text("--story"),
      .issue = arguments.Text("--issue"),
      .from = Choice<atdd::FromStage>(arguments, "--from-stage").value_or(atdd::FromStage::kStart),
      .force = arguments.Has("--force"),
      .dry_run = arguments.Has("--dry-run"),
      .execute = {.mode = ModeFrom(arguments, pipeline),
                  .auto_merge = !arguments.Has("--no-auto-merge")}};
  if (ways == 1 && Trim(options.story + options.issue).empty())
    throw BadUsage("the story is empty", "say who wants what, and why");
  return options;
}

Policy StoryPolicy(Invocation& call, const atdd::Pipeline& pipeline) {
  const Arguments& arguments = call.arguments();
  Policy policy = PolicyFrom(call);
  if (!arguments.Has("--jobs") && ModeFrom(arguments, pipeline) == atdd::Mode::kWorkflow)
    policy.jobs = kUsualWorkflowJobs;
  policy.side_by_side =
      !arguments.Has("--sequential") && pipeline.reviewers.mode == atdd::ReviewerMode::kParallel;
  return policy;
}

/// Refuses a story that does not exist.
std::unique_ptr<atdd::Folder> ReadStory(Invocation& call, const std::string& slug) {
  auto folder = std::make_unique<atdd::Folder>(
      call.context(), call.repository(),
      atdd::StoryDirectory(call.context().paths, call.repository(), slug));
  folder->RequireOpened();
  return folder;
}

/// Opens and locks an existing story.
std::unique_ptr<atdd::Story> OpenStory(Invocation& call, const std::string& slug) {
  ReadStory(call, slug);
  CatchInterrupts();
  const atdd::Pipeline pipeline = atdd::LoadPipeline(call.repository().checkout());
  return std::make_unique<atdd::Story>(call.context(), call.repository(), slug, pipeline,
                                       StoryPolicy(call, pipeline));
}

overview::NamedWork NamedStory(Invocation& call) { return {.id = call.arguments().Text("name")}; }

/// Refuses a scenario, for a verb that takes only a whole story.
std::string WholeStory(Invocation& call, const overview::NamedWork& work) {
  if (work.scenario().empty()) return work.id;
  throw BadUsage(fmt::format("`{}` takes a whole story, not one of its scenarios", call.name()),
                 fmt::format("bottega {} {}", call.name(), work.story()));
}

int GoOnWith(Invocation& call, atdd::Story& story, const atdd::RunOptions& options) {
  const int code = DriveStory(call, story, options, Console::CanAsk());
  PrintStoryJson(call, story.folder());
  return code;
}

int SayNext(Invocation& call, atdd::Story& story, const std::string& done) {
  call.console().Line(done + "\nnext: " + story.Command("run"));
  PrintStoryJson(call, story.folder());
  return kExitDone;
}

std::string NameOfStory(Invocation& call, const atdd::RunOptions& options) {
  if (call.arguments().Has("name")) return call.arguments().Text("name");
  if (options.story.empty() && options.issue.empty())
    throw BadUsage("name a story, or tell a new one",
                   "bottega atdd run --story '...'; to see those that there are: bottega status");
  std::string name =
      atdd::ProposeName(call.context(), call.repository(), options.story, options.issue);
  if (Console::CanAsk()) {
    const std::string own(
        Trim(call.console().Ask(fmt::format("A name for the story [{}]: ", name)).value_or("")));
    if (!own.empty()) return own;
  }
  call.console().Progress("the story is named " + name);
  return name;
}

}  // namespace

int AtddRun(Invocation& call) {
  const atdd::Pipeline pipeline = atdd::LoadPipeline(call.repository().checkout());
  const atdd::RunOptions options = RunOptionsFrom(call.arguments(), pipeline);
  const Policy policy = StoryPolicy(call, pipeline);
  CatchInterrupts();
  atdd::Story story(call.context(), call.repository(), NameOfStory(call, options), pipeline,
                    policy);
  return GoOnWith(call, story, options);
}

int RunStory(Invocation& call, const overview::NamedWork& work) {
  const auto story = OpenStory(call, WholeStory(call, work));
  return GoOnWith(call, *story, RunOptionsFrom(call.arguments(), story->pipeline()));
}

int ResumeStory(Invocation& call, const overview::NamedWork& work) {
  const AcceptanceAsked accept = AcceptanceFrom(call.arguments());
  const auto story = OpenStory(call, work.story());
  for (const std::string& slug :
       atdd::Resume(*story, work.scenario(), call.arguments().Text("--note"), accept))
    call.console().Line(slug + " is back in the queue");
  return GoOnWith(call, *story, RunOptionsFrom(call.arguments(), story->pipeline()));
}

int RemoveStory(Invocation& call, const overview::NamedWork& work) {
  const auto story = OpenStory(call, WholeStory(call, work));
  atdd::Remove(*story);
  Console& console = call.console();
  console.Line("gave up the story " + story->slug() + ", and removed its worktrees");
  console.Line("its spec and receipts stay in " + ShortPath(story->folder().directory()));
  console.Line("to list its saved work: " +
               ShellLine({"git", "for-each-ref", story->folder().refs()}));
  PrintStoryJson(call, story->folder());
  return kExitDone;
}

int AtddApprove(Invocation& call) { return ApproveStory(call, NamedStory(call)); }

int ApproveStory(Invocation& call, const overview::NamedWork& work) {
  const auto story = OpenStory(call, WholeStory(call, work));
  const atdd::Spec spec = atdd::Approve(*story);
  SayWhatStartsOver(call.console(), story->state(), spec);
  return SayNext(call, *story,
                 fmt::format("approved {}, as {}", Counted(spec.scenarios.size(), "scenario"),
                             spec.sha256.substr(0, 8)));
}

int AtddRegenerate(Invocation& call) {
  const auto story = OpenStory(call, call.arguments().Text("name"));
  atdd::Regenerate(*story, call.arguments().Text("reason"));
  return SayNext(call, *story, "the next run writes the features again");
}

int AtddRetry(Invocation& call) {
  const auto story = OpenStory(call, call.arguments().Text("name"));
  const std::string scenario = call.arguments().Text("scenario");
  atdd::Retry(*story, scenario, call.arguments().Text("--note"), AcceptanceFrom(call.arguments()));
  return SayNext(call, *story, scenario + " is back in the queue");
}

int AtddStatus(Invocation& call) { return ShowStory(call, NamedStory(call)); }

int ShowStory(Invocation& call, const overview::NamedWork& work) {
  const auto folder = ReadStory(call, work.story());
  const std::string slug = work.scenario();
  if (slug.empty()) {
    if (!PrintStoryJson(call, *folder)) call.console().Line(StoryText(call, *folder));
  } else if (!PrintJson(call.console(), atdd::ScenarioView(folder->state().scenarios.at(slug)))) {
    call.console().Line(ScenarioText(*folder, slug));
  }
  return kExitDone;
}

}  // namespace bottega::cli
