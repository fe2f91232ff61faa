#include "core/overview/replay.hpp"

#include <fcntl.h>

#include <fmt/core.h>

#include "core/dispatch/transcript.hpp"

namespace bottega::overview {

Replay::Replay(Context& context, const StoredRun& run, HarnessSession::EventSink on_event)
    : path_(run.directory / kEventsFile),
      on_event_(std::move(on_event)),
      lines_([this](std::string_view line) { ReadLine(line); }, kLongestParsedLine) {
  if (run.receipt.harness.empty()) return;
  try {
    const Harness harness(context.plugins.Get(run.receipt.harness));
    const sdk::Profile profile{.model = run.receipt.model_requested,
                               .effort = run.receipt.effort,
                               .options = run.receipt.options};
    session_.emplace(harness.Begin({.profile = profile}));
  } catch (const Error& error) {
    context.reporter.Warning(fmt::format("showing the output as it was printed: {}", error.what()));
  }
}

void Replay::ReadLine(std::string_view line) {
  if (session_) return session_->ReadLine(line, on_event_);
  on_event_(BOTTEGA_EVENT_MESSAGE, line);
}

void Replay::ReadNew() {
  if (!file_.is_open() && fs::is_regular_file(path_)) file_ = Descriptor::Open(path_, O_RDONLY);
  if (file_.is_open()) file_.ReadAll([&](std::string_view bytes) { lines_.Write(bytes); });
}

void Replay::Finish() {
  ReadNew();
  lines_.Finish();
}

}  // namespace bottega::overview
