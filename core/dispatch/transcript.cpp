#include "core/dispatch/transcript.hpp"

#include "core/dispatch/shell.hpp"
#include "core/system/line_splitter.hpp"
#include "core/system/log.hpp"
#include "core/system/supervise.hpp"

namespace bottega {
namespace {

constexpr std::size_t kLongestParsedLine = 16 * kMebibyte;
constexpr std::size_t kLongestRemark = 1000;
constexpr int kLoggedEvents = 2000;

/// Escapes are stripped first, as one in the middle of a secret would hide it from the masker.
void Clean(sdk::Result& result, const Masker& masker) {
  const auto remark = [&](std::string& text) {
    text = Clipped(masker.Mask(OneLine(text)), kLongestRemark);
  };
  result.final_message = masker.Mask(Printable(Normalized(result.final_message)));
  std::ranges::for_each(result.denials, remark);
  std::ranges::for_each(result.models, [](std::string& model) { model = OneLine(model); });
  remark(result.session_id);
  if (result.failure) remark(result.failure->message);
}

}  // namespace

Transcript StreamAgent(const Site& site, const Job& job, HarnessSession& session,
                       const Streaming& streaming) {
  bool has_finished = false;
  int events_seen = 0;
  const HarnessSession::EventSink on_event = [&](std::string_view kind, std::string_view text) {
    if (kind == BOTTEGA_EVENT_FINISHED) has_finished = true;
    if (events_seen >= kLoggedEvents) return;
    ++events_seen;
    LogDebug("agent {}: {}", kind, Clipped(site.masker.Mask(text), 200));
  };
  LineSplitter lines([&](std::string_view line) { session.ReadLine(line, on_event); },
                     kLongestParsedLine);
  MaskedFile events(streaming.run_dir / "events.jsonl", site.masker);
  MaskedFile errors(streaming.run_dir / "stderr.log", site.masker);
  const auto on_output = [&](std::string_view bytes) {
    events.Write(bytes);
    lines.Write(bytes);
  };

  Transcript transcript;
  transcript.ending =
      Supervise(job, {.input = streaming.prompt,
                      .on_output = on_output,
                      .on_error = [&](std::string_view bytes) { errors.Write(bytes); },
                      .idle_seconds = streaming.idle_seconds,
                      .has_finished = [&] { return has_finished; },
                      .lock = site.lock.keepers_half()});
  lines.Finish();
  events.Finish();
  errors.Finish();

  transcript.lines_too_long = lines.dropped();
  transcript.stderr_tail = TailOfLog(streaming.run_dir / "stderr.log");
  const bool lingered = transcript.ending.cause == EndCause::kLingered;
  transcript.result = session.Finish({.exit_code = lingered ? 0 : transcript.ending.exit_code,
                                      .stderr_tail = transcript.stderr_tail});
  Clean(transcript.result, site.masker);
  return transcript;
}

}  // namespace bottega
