#include <fmt/core.h>

#include "cli/handlers.hpp"
#include "cli/json_output.hpp"
#include "cli/render.hpp"
#include "cli/work/verbs.hpp"
#include "core/dispatch/opening.hpp"
#include "core/forge/forge.hpp"
#include "core/node/inheritance.hpp"
#include "core/task/catalog.hpp"

namespace bottega::cli {

int List(Invocation& call) {
  const std::vector<task::Summary> tasks = task::Catalog(call.context(), call.repository()).List();
  WarnOfEarlierWork(call.context().paths.data, call.repository(), call.console());
  if (PrintJson(call.console(), tasks)) return kExitDone;
  if (tasks.empty()) {
    call.console().Progress("no tasks here yet; start one with: bottega go '<request>'");
    return kExitDone;
  }
  std::vector<Strings> rows{{"task", "phase", "title"}};
  for (const task::Summary& summary : tasks) {
    const std::string reason = summary.stopped ? fmt::format(" ({})", summary.stopped->reason) : "";
    rows.push_back({summary.id, sdk::NameOf(summary.phase) + reason, summary.title});
  }
  call.console().Line(Table(rows));
  return kExitDone;
}

int ShowTask(Invocation& call, const overview::NamedWork& work) {
  const task::View view = task::Folder(call.context(), work.directory).Observe();
  if (!PrintJson(call.console(), view)) call.console().Line(TaskText(view));
  return kExitDone;
}

int Pulls(Invocation& call) {
  const git::Repository& repository = call.repository();
  const Forge forge = Forge::Choose(call.context(), repository, SettingsOf(repository));
  const std::vector<sdk::Pull> pulls = forge.OwnPulls();
  if (PrintJson(call.console(), pulls)) return kExitDone;
  if (pulls.empty()) {
    call.console().Progress("bottega has opened no pull request here");
    return kExitDone;
  }
  std::vector<Strings> rows{{"number", "state", "url", "title"}};
  for (const sdk::Pull& pull : pulls) {
    const bool is_draft = pull.draft && pull.state == sdk::PullState::kOpen;
    rows.push_back({std::to_string(pull.number), is_draft ? "draft" : sdk::NameOf(pull.state),
                    pull.url, OneLine(pull.title)});
  }
  call.console().Line(Table(rows));
  for (const sdk::Pull& pull : pulls) SayHowToMerge(call.console(), forge, pull);
  return kExitDone;
}

}  // namespace bottega::cli
