#include "core/overview/replay.hpp"

#include <fcntl.h>

#include <fmt/core.h>

#include "core/dispatch/transcript.hpp"

namespace bottega::overview {
namespace {

/// Reading needs no secret, and no program. A plugin may insist on its options, though.
sdk::Profile ProfileFor(const Paths& paths, const Receipt& receipt) {
  sdk::Profile profile{.model = receipt.model_requested, .effort = receipt.effort};
  if (!fs::exists(paths.config_file())) return profile;
  const Config config = LoadConfig(paths);
  const auto own = config.profiles.find(receipt.profile);
  if (own != config.profiles.end() && own->second.harness == receipt.harness)
    profile.options = own->second.options;
  return profile;
}

}  // namespace

Replay::Replay(Context& context, const StoredRun& run, HarnessSession::EventSink on_event)
    : path_(run.directory / kEventsFile),
      on_event_(std::move(on_event)),
      lines_([this](std::string_view line) { ReadLine(line); }, kLongestParsedLine) {
  if (run.receipt.harness.empty()) return;
  try {
    const Harness harness(context.plugins.Get(run.receipt.harness));
    session_.emplace(harness.Begin({.profile = ProfileFor(context.paths, run.receipt)}));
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
