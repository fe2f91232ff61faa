#include "core/process/relay.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <future>
#include <limits>

#include <bottega/json.hpp>
#include <climits>
#include <fmt/core.h>

#include "core/process/frames.hpp"
#include "core/system/clock.hpp"
#include "core/system/files.hpp"
#include "core/system/line_splitter.hpp"
#include "core/system/text.hpp"

namespace bottega {
namespace {

/// How long after the job's timeout the relay's word on it may take.
constexpr double kSecondsOverdue = 60;
constexpr std::size_t kLongestLauncherLine = 2000;

struct Orders {
  Job job;  ///< Its environment is what to add to the relay's.
  bool joins_streams = false;
};
BOOST_DESCRIBE_STRUCT(Orders, (), (job, joins_streams))

/// The launcher's stdin. It stays open after the orders, since its end stops the job.
class OrderLine {
 public:
  explicit OrderLine(std::string orders)
      : writing_(std::async(std::launch::async, [this, orders = std::move(orders)] {
          // A queued launcher reads nothing, and one that failed never will: then this throws,
          // unheard.
          socket_.writer.Write(orders);
        })) {}
  OrderLine(const OrderLine&) = delete;
  OrderLine& operator=(const OrderLine&) = delete;
  ~OrderLine() { ::shutdown(socket_.writer.get(), SHUT_RDWR); }

  int far_end() const { return socket_.reader.get(); }

 private:
  Pipe socket_ = Pipe::MakeSocket();
  std::future<void> writing_;
};

/// What came back through the launcher.
class RelayedJob {
 public:
  explicit RelayedJob(const Supervision& supervision) : supervision_(supervision) {}

  bool has_begun() const { return host_.has_value(); }

  void TakeFrame(FrameKind kind, std::string_view bytes) {
    if (kind == FrameKind::kOutput) supervision_.on_output(bytes);
    if (kind == FrameKind::kError && supervision_.on_error) supervision_.on_error(bytes);
    if (kind == FrameKind::kEnding) report_ = bytes;
    if (kind != FrameKind::kBegun || has_begun()) return;
    host_ = OneLine(bytes);
    queued_ms_ = stopwatch_.milliseconds();
  }

  void TakeRemark(std::string_view line) {
    constexpr std::size_t kKept = 3;
    if (remarks_.size() == kKept) remarks_.erase(remarks_.begin());
    remarks_.push_back(OneLine(line));
  }

  Ending Conclude(const Ending& launcher) const {
    Ending ending = EndingOfJob(launcher);
    if (ending.cause == EndCause::kNotStarted) {
      const std::string where = host_ ? " on " + *host_ : "";
      return {.cause = EndCause::kLost,
              .exit_code = 1,
              .detail = fmt::format("did not start the job{} ({})", where, ending.detail)};
    }
    ending.host = host_.value_or("");
    ending.queued_ms = has_begun() ? queued_ms_ : stopwatch_.milliseconds();
    const bool has_result = supervision_.has_finished && supervision_.has_finished();
    if (ending.cause == EndCause::kTimedOut && has_result) ending.cause = EndCause::kLingered;
    return ending;
  }

 private:
  Ending EndingOfJob(const Ending& launcher) const {
    if (launcher.cause == EndCause::kNotStarted || launcher.cause == EndCause::kInterrupted)
      return launcher;
    const bool was_stopped = launcher.cause != EndCause::kExited;
    if (launcher.cause == EndCause::kLost || (was_stopped && report_.empty()))
      return Lost("it stopped answering");
    if (was_stopped) return launcher;
    if (launcher.exit_code != 0 || report_.empty()) {
      return Lost(fmt::format("exit {}", launcher.exit_code));
    }
    try {
      auto ending = sdk::Decode<Ending>(report_);
      return ending.cause == EndCause::kInterrupted ? Lost("it was ended from outside") : ending;
    } catch (const sdk::JsonError&) {
      return Lost("its report is damaged");
    }
  }

  Ending Lost(const std::string& how) const {
    const std::string what = host_ ? "lost the job on " + *host_ : "did not start the job";
    const std::string said = remarks_.empty() ? "" : ": " + Join(remarks_, "; ");
    return {.cause = EndCause::kLost,
            .exit_code = 1,
            .detail = fmt::format("{} ({}){}", what, how, said)};
  }

  const Supervision& supervision_;
  Stopwatch stopwatch_;
  std::optional<std::string> host_;
  std::int64_t queued_ms_ = 0;
  std::string report_;
  Strings remarks_;
};

std::string HostName() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  ::gethostname(name.data(), name.size() - 1);
  return GetVariable("BOTTEGA_HOST").value_or(name.data());
}

}  // namespace

Ending SuperviseThrough(const Job& relay, const Job& job, const Supervision& supervision,
                        const Sink& on_remark) {
  Orders orders{job, !supervision.on_error};
  std::erase_if(orders.job.environment, [&](const auto& variable) {
    const auto inherited = relay.environment.find(variable.first);
    return inherited != relay.environment.end() && inherited->second == variable.second;
  });
  // The input is last, so that nothing is left to read when the job starts.
  std::string sent = Framed(FrameKind::kOrders, sdk::Encode(orders)) +
                     Framed(FrameKind::kInput, supervision.input);
  const OrderLine line(std::move(sent));
  RelayedJob relayed(supervision);
  FrameReader frames(std::bind_front(&RelayedJob::TakeFrame, &relayed), kMebibyte);
  LineSplitter remarks(
      [&](std::string_view remark) {
        if (Trim(remark).empty()) return;
        relayed.TakeRemark(remark);
        on_remark(remark);
      },
      kLongestLauncherLine);

  Supervision outer = supervision;
  outer.input = {};
  outer.on_output = [&](std::string_view bytes) { frames.Write(bytes); };
  outer.on_error = [&](std::string_view bytes) { remarks.Write(bytes); };
  outer.relay = {
      .input = line.far_end(),
      .has_begun = [&] { return relayed.has_begun(); },
      .limit_seconds = job.timeout_seconds > 0 ? job.timeout_seconds + kSecondsOverdue : 0};
  const Ending launcher = Supervise(relay, outer);
  remarks.Finish();
  return relayed.Conclude(launcher);
}

int RelayMain() {
  const Descriptor from_bottega = Descriptor::StandardInput();
  const Descriptor to_bottega = Descriptor::StandardOutput();
  Orders orders;
  std::optional<std::string> input;
  FrameReader frames(
      [&](FrameKind kind, std::string_view bytes) {
        if (kind == FrameKind::kOrders) orders = sdk::Decode<Orders>(bytes);
        if (kind == FrameKind::kInput) input = bytes;
      },
      std::numeric_limits<std::size_t>::max());
  while (!input) {
    if (!from_bottega.ReadSome([&](std::string_view bytes) { frames.Write(bytes); })) return 1;
  }

  const auto sender_of = [&](FrameKind kind) -> Sink {
    return [&, kind](std::string_view bytes) { to_bottega.Write(Framed(kind, bytes)); };
  };
  orders.job.environment.merge(CurrentEnvironment());
  UnsetAll(orders.job.environment, {kLauncherPaths, "BOTTEGA_HOST"});
  sender_of(FrameKind::kBegun)(HostName());
  const Ending ending = Supervise(
      orders.job, {.input = *input,
                   .on_output = sender_of(FrameKind::kOutput),
                   .on_error = orders.joins_streams ? Sink() : sender_of(FrameKind::kError),
                   .stop = from_bottega.get()});
  sender_of(FrameKind::kEnding)(sdk::Encode(ending));
  return 0;
}

}  // namespace bottega
