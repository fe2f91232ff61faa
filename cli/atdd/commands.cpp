// `bottega atdd ...`
#include <fmt/core.h>

#include "cli/atdd/steps.hpp"
#include "cli/handlers.hpp"
#include "cli/input.hpp"
#include "cli/json_output.hpp"
#include "cli/render.hpp"
#include "core/atdd/naming.hpp"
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

/// For the verbs that need the story to exist.
std::unique_ptr<atdd::Story> OpenStory(Invocation& call) {
  const std::string slug = call.arguments().Text("name");
  const git::Repository& repository = call.repository();
  atdd::Folder(call.context(), repository,
               atdd::StoryDirectory(call.context().paths, repository, slug))
      .RequireOpened();
  CatchInterrupts();
  return std::make_unique<atdd::Story>(call.context(), repository, slug,
                                       atdd::LoadPipeline(repository.checkout()));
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
  const Arguments& arguments = call.arguments();
  const atdd::Pipeline pipeline = atdd::LoadPipeline(call.repository().checkout());
  const atdd::RunOptions options = RunOptionsFrom(arguments, pipeline);
  const bool is_workflow = options.execute.mode == atdd::Mode::kWorkflow;
  const Policy policy{
      .jobs = arguments.Count("--jobs", kMostJobs).value_or(is_workflow ? kUsualWorkflowJobs : 1),
      .budget_usd = arguments.Amount("--budget"),
      .side_by_side = !arguments.Has("--sequential") &&
                      pipeline.reviewers.mode == atdd::ReviewerMode::kParallel,
      .takes_new_settings = ConsentToNewSettings(call)};
  CatchInterrupts();
  atdd::Story story(call.context(), call.repository(), NameOfStory(call, options), pipeline,
                    policy);
  const int code = RunStory(call, story, options, Console::CanAsk());
  PrintStoryJson(call, story.folder());
  return code;
}

int AtddApprove(Invocation& call) {
  const auto story = OpenStory(call);
  const atdd::Spec spec = atdd::Approve(*story);
  SayWhatStartsOver(call.console(), story->state(), spec);
  return SayNext(call, *story,
                 fmt::format("approved {}, as {}", Counted(spec.scenarios.size(), "scenario"),
                             spec.sha256.substr(0, 8)));
}

int AtddRegenerate(Invocation& call) {
  const auto story = OpenStory(call);
  atdd::Regenerate(*story, call.arguments().Text("reason"));
  return SayNext(call, *story, "the next run writes the features again");
}

int AtddRetry(Invocation& call) {
  const auto story = OpenStory(call);
  const std::string scenario = call.arguments().Text("scenario");
  atdd::Retry(*story, scenario, call.arguments().Text("--note"), AcceptanceFrom(call.arguments()));
  return SayNext(call, *story, scenario + " is back in the queue");
}

int AtddStatus(Invocation& call) {
  const fs::path directory =
      atdd::StoryDirectory(call.context().paths, call.repository(), call.arguments().Text("name"));
  const atdd::Folder folder(call.context(), call.repository(), directory);
  folder.RequireOpened();
  if (!PrintStoryJson(call, folder)) call.console().Line(StoryText(call, folder));
  return kExitDone;
}

}  // namespace bottega::cli
