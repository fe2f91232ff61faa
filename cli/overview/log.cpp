#include <poll.h>

#include <fmt/core.h>

#include "cli/handlers.hpp"
#include "cli/json_stream.hpp"
#include "cli/render.hpp"
#include "cli/task/steps.hpp"
#include "core/campaign/status.hpp"
#include "core/dispatch/shell.hpp"
#include "core/dispatch/transcript.hpp"
#include "core/overview/replay.hpp"
#include "core/overview/spending.hpp"
#include "core/system/interrupt.hpp"

namespace bottega::cli {
namespace {

using overview::StoredRun;

bool IsSpoken(std::string_view kind) {
  return kind == BOTTEGA_EVENT_MESSAGE || kind == BOTTEGA_EVENT_ACTION;
}

bool IsClosed(const Receipt& receipt) {
  return receipt.status == RunStatus::kOk || receipt.status == RunStatus::kFailed;
}

/// False once there is no reason to go on following.
bool PauseToFollow(const Console& console, const overview::NamedWork& work) {
  constexpr int kMilliseconds = 200;
  if (console.has_lost_reader() || !work.IsAtWork()) return false;
  pollfd interrupt{.fd = InterruptDescriptor(), .events = POLLIN};
  ::poll(&interrupt, 1, kMilliseconds);
  return !Interrupted();
}

class RunPrinter {
 public:
  RunPrinter(Invocation& call, const overview::NamedWork& work, StoredRun run)
      : call_(call), console_(call.console()), subject_(work), run_(std::move(run)) {}

  void Print(bool follows) {
    const Receipt& receipt = run_.receipt;
    console_.Lines({{{fmt::format("{:03} {}", run_.number(), receipt.role), Style::kBold},
                     {fmt::format("  {} on {}, started {}", receipt.model_requested,
                                  receipt.harness, receipt.started_at),
                      Style::kDim}},
                    {}});
    overview::Replay replay(call_.context(), run_, std::bind_front(&RunPrinter::PrintEvent, this));
    for (bool goes_on = follows; goes_on && !IsClosed(run_.receipt);) {
      replay.ReadNew();
      goes_on = PauseToFollow(console_, subject_);
      run_.receipt = ReadReceipt(run_.directory).value_or(run_.receipt);
    }
    replay.Finish();
    PrintEnding();
  }

 private:
  void PrintEvent(std::string_view kind, std::string_view text) {
    constexpr std::size_t kActionBytes = 2000;
    if (kind == BOTTEGA_EVENT_MESSAGE) {
      const std::string message = Printable(Normalized(text));
      console_.Line(TrimEnd(message));
      if (!Trim(message).empty()) last_message_ = Trim(message);
    } else if (kind == BOTTEGA_EVENT_ACTION) {
      const std::string action = Clipped(Normalized(Trim(text)), kActionBytes);
      console_.Lines({{{"  > " + ReplaceAll(action, "\n", "\n    "), Style::kCommand}}});
    }
  }

  Styled OutcomeLine() const {
    const Receipt& receipt = run_.receipt;
    if (!IsClosed(receipt))
      return {{subject_.IsAtWork() ? "still running" : "interrupted", Style::kWarning}};
    if (receipt.failure) return {{StopText(*receipt.failure), Style::kBad}};
    const std::string outcome = OutcomeOf(receipt);
    const std::string reason = receipt.signal ? receipt.signal->reason : "";
    return {
        {outcome, !receipt.signal || outcome == engine::kReady ? Style::kGood : Style::kWarning},
        {reason.empty() ? "" : ": " + reason}};
  }

  void PrintEnding() {
    const Receipt& receipt = run_.receipt;
    const std::string message(Trim(ReadFinalMessage(run_.directory)));
    if (!message.empty() && (last_message_.empty() || !message.ends_with(last_message_)))
      console_.Line(message);
    const std::string errors = receipt.failure ? TailOfLog(run_.directory / kErrorsFile) : "";
    if (!errors.empty()) console_.Lines({{}, {{"stderr:", Style::kDim}}, {{errors}}});
    console_.Lines({{}, OutcomeLine()});
    for (const std::string& warning : receipt.warnings)
      console_.Lines({{{"it " + warning, Style::kWarning}}});
    if (!IsClosed(receipt)) return;
    console_.Lines({{{fmt::format("{}; receipt: {}", Join(overview::ExpenseOf(receipt), ", "),
                                  ShortPath(run_.directory)),
                      Style::kDim}}});
  }

  Invocation& call_;
  Console& console_;
  const overview::NamedWork& subject_;
  StoredRun run_;
  std::string last_message_;
};

void PrintRunAsJson(Invocation& call, const StoredRun& run) {
  JsonStream out(call.console());
  out.Add("run", run.number());
  out.Add("run_dir", sdk::ToJson(run.directory));
  out.Add("receipt", sdk::ToJson(run.receipt));
  out.BeginList("events");
  overview::Replay(call.context(), run, [&](std::string_view kind, std::string_view text) {
    if (IsSpoken(kind)) out.AddItem(json::object{{"kind", kind}, {"text", ValidUtf8(text)}});
  }).Finish();
  out.EndList();
  out.Add("final_message", sdk::ToJson(ReadFinalMessage(run.directory)));
  out.Finish();
}

StoredRun ChosenRun(const overview::NamedWork& work, std::optional<int> number) {
  const std::vector<StoredRun> runs = RunsOf(work);
  if (runs.empty())
    throw Refused(fmt::format("no agent has worked on {} yet", work.id), "bottega status");
  const auto found =
      std::ranges::find(runs, number.value_or(runs.back().number()), &StoredRun::number);
  if (found != runs.end()) return *found;
  throw BadUsage(fmt::format("{} has no run {}", work.id, *number),
                 fmt::format("its last is {}", runs.back().number()));
}

std::optional<StoredRun> RunAfter(const overview::NamedWork& work, int number) {
  if (NextRunNumber(work.directory / "runs") <= number + 1) return std::nullopt;
  for (StoredRun& run : RunsOf(work)) {
    if (run.number() > number) return std::move(run);
  }
  return std::nullopt;
}

void FollowAfter(Invocation& call, const overview::NamedWork& work, int number) {
  for (bool is_at_work = true; !Interrupted();) {
    if (const auto next = RunAfter(work, number)) {
      call.console().Line();
      RunPrinter(call, work, *next).Print(true);
      number = next->number();
    } else if (is_at_work) {
      is_at_work = PauseToFollow(call.console(), work);
    } else {
      return;
    }
  }
}

void PointToOtherLogs(Console& console, const overview::NamedWork& work) {
  Strings scenarios;
  for (const overview::NamedWork& scenario : ScenariosOf(work)) scenarios.push_back(scenario.id);
  if (!scenarios.empty())
    console.Progress("its scenarios have logs of their own: " + Summarize(scenarios));
  if (work.kind == overview::Kind::kCampaign)
    console.Progress("any nodes below it have logs of their own; see: " +
                     campaign::CommandFor("status", work.id));
}

}  // namespace

int Log(Invocation& call) {
  const bool follows = call.arguments().Has("--follow");
  if (follows && call.console().is_json())
    throw BadUsage("--json prints one value, so it cannot follow", "leave out one of them");
  const std::optional<int> number = call.arguments().Count("--run", INT_MAX);
  const overview::NamedWork work = GivenWork(call);
  if (call.console().is_json()) {
    PrintRunAsJson(call, ChosenRun(work, number));
    return kExitDone;
  }
  if (follows) CatchInterrupts();
  while (follows && RunsOf(work).empty() && PauseToFollow(call.console(), work)) {
  }
  const StoredRun run = ChosenRun(work, number);
  RunPrinter(call, work, run).Print(follows);
  if (follows && !number) FollowAfter(call, work, run.number());
  PointToOtherLogs(call.console(), work);
  return kExitDone;
}

}  // namespace bottega::cli
