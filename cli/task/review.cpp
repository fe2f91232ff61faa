#include "core/task/review.hpp"

#include <fmt/format.h>

#include "cli/handlers.hpp"
#include "cli/input.hpp"
#include "cli/render.hpp"
#include "cli/task/steps.hpp"
#include "core/proof/telling.hpp"

namespace bottega::cli {
namespace {

/// Omits the "done" line, because Review prints a verdict on the branch instead.
struct ReviewObserver : PrintingObserver {
  using PrintingObserver::PrintingObserver;
  void LoopFinished(task::Task& /*task*/) override {}
};

task::NewTask ReviewFrom(Invocation& call) {
  const Arguments& arguments = call.arguments();
  if (arguments.Has("branch") == arguments.Has("--pr"))
    throw BadUsage("name a branch or a pull request",
                   "bottega review BRANCH, or: bottega review --pr N");
  if (!arguments.Has("--fix")) RefuseFlags(arguments, {"--rounds"}, "goes only with --fix");
  if (!arguments.Has("--pr")) RefuseFlags(arguments, {"--trust"}, "goes only with --pr");
  task::NewTask wanted{.request = arguments.Text("--request"), .base = arguments.Text("--base")};
  if (const auto number = arguments.Count("--pr", INT_MAX)) {
    task::TakePull(call.session(), *number, arguments.Has("--trust"), wanted);
  } else {
    task::TakeBranch(call.session(), arguments.Text("branch"), wanted);
  }
  return wanted;
}

void PrintFindings(Console& console, task::Task& task) {
  const task::State& state = task.state();
  const task::Document document = task.folder().ReadDocument();
  std::string failures;
  for (const engine::Proof& proof : state.EvidenceAbout(state.tree).proofs) {
    if (!proof.passes() && proof.label != proof::kNotTried)
      failures += fmt::format("- {}: {}\n", proof.floor, proof.detail);
  }
  const std::vector<std::pair<const char*, std::string>> sections{
      {"What did not hold", failures},
      {"Findings", proof::FindingList(state.disclosure.findings)},
      {"What to look at", proof::RemarkList(state.disclosure)},
      {"The reviewer", document.Body(task::Part::kFindings)},
      {"The judge", document.Body(task::Part::kVerdict)}};
  for (const auto& [title, text] : sections) {
    if (!text.empty()) console.Line(fmt::format("\n## {}\n\n{}", title, TrimEnd(text)));
  }
  console.Line();
}

}  // namespace

int Review(Invocation& call) {
  task::LoopOptions options = LoopOptionsFrom(call);
  const task::NewTask wanted = ReviewFrom(call);
  task::RequireReady(call.session(), wanted);
  const auto task = CreateStep(call, wanted);
  // The branch as it stands is the first round's work.
  const bool fixes = call.arguments().Has("--fix");
  task::Approve(*task, fixes ? options.rounds.value_or(call.session().config().rounds) + 1 : 1);
  ReviewObserver observer(call);
  const auto stop = task::TaskDriver(*task, Verb::kRun, {options}, observer).RunToRest();
  PrintFindings(call.console(), *task);

  if (stop && (fixes || !task::IsVerdict(*stop))) {
    ReportStop(call, *task, *stop);
    return Conclude(call, *task, kExitStopped);
  }
  const std::string& branch = wanted.orders.reviews;
  if (stop) {
    call.console().Line(fmt::format("{} needs work: {}", branch, stop->detail));
    call.console().Progress("to have that done, on a branch of bottega's own: " +
                            task->Command("resume"));
  } else {
    call.console().Line(task->state().only_reviews() ? branch + " is ready"
                                                     : fmt::format("{} is fixed, on {}", branch,
                                                                   task->state().created.branch));
  }
  if (task->state().only_reviews()) task->node().Vacate();
  return Conclude(call, *task, stop ? kExitStopped : kExitDone);
}

}  // namespace bottega::cli
