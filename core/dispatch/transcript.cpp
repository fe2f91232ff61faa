#include "core/dispatch/transcript.hpp"

#include <fcntl.h>

#include "core/dispatch/shell.hpp"
#include "core/dispatch/ticker.hpp"
#include "core/system/line_splitter.hpp"
#include "core/system/log.hpp"

namespace bottega {
namespace {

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

/// Takes an agent's output through its plugin, as it comes or from the receipt.
class Reader {
 public:
  Reader(const Masker& masker, HarnessSession& session, Ticker* ticker = nullptr)
      : masker_(masker),
        session_(session),
        ticker_(ticker),
        lines_([this](std::string_view line) { ReadLine(line); }, kLongestParsedLine) {}
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  void Write(std::string_view bytes) { lines_.Write(bytes); }
  bool has_result() const { return session_.has_result(); }

  Transcript Finish(const fs::path& run_dir, const Ending& ending) {
    lines_.Finish();
    Transcript transcript{.ending = ending,
                          .stderr_tail = TailOfLog(run_dir / kErrorsFile),
                          .lines_too_long = lines_.dropped()};
    const bool lingered = ending.cause == EndCause::kLingered;
    transcript.result = session_.Finish(
        {.exit_code = lingered ? 0 : ending.exit_code, .stderr_tail = transcript.stderr_tail});
    Clean(transcript.result, masker_);
    return transcript;
  }

 private:
  void ReadLine(std::string_view line) {
    session_.ReadLine(line, [this](std::string_view kind, std::string_view text) {
      if (ticker_ != nullptr) ticker_->TakeEvent(kind, text);
      if (events_seen_ >= kLoggedEvents) return;
      ++events_seen_;
      LogDebug("agent {}: {}", kind, Clipped(masker_.Mask(text), 200));
    });
  }

  const Masker& masker_;
  HarnessSession& session_;
  Ticker* ticker_;
  LineSplitter lines_;
  int events_seen_ = 0;
};

}  // namespace

Transcript StreamAgent(const JobContext& job, const Job& process, HarnessSession& session,
                       const Streaming& streaming) {
  Ticker ticker(job, streaming.activity);
  Reader reader(job.masker, session, &ticker);
  MaskedFile events(streaming.run_dir / kEventsFile, job.masker);
  MaskedFile errors(streaming.run_dir / kErrorsFile, job.masker);
  const auto on_output = [&](std::string_view bytes) {
    events.Write(bytes);
    reader.Write(bytes);
  };
  const Ending ending = Launch(job, streaming.launching, process,
                               {.input = streaming.prompt,
                                .on_output = on_output,
                                .on_error = [&](std::string_view bytes) { errors.Write(bytes); },
                                .idle_seconds = streaming.idle_seconds,
                                .has_finished = [&] { return reader.has_result(); }});
  events.Finish();
  errors.Finish();
  return reader.Finish(streaming.run_dir, ending);
}

std::optional<Transcript> ReplayAgent(const JobContext& job, HarnessSession& session,
                                      const fs::path& run_dir) {
  if (!fs::is_regular_file(run_dir / kEventsFile)) return std::nullopt;
  Reader reader(job.masker, session);
  Descriptor::Open(run_dir / kEventsFile, O_RDONLY).ReadAll([&](std::string_view bytes) {
    reader.Write(bytes);
  });
  Transcript transcript = reader.Finish(run_dir, {.cause = EndCause::kExited, .exit_code = 0});
  if (!reader.has_result()) return std::nullopt;
  return transcript;
}

}  // namespace bottega
