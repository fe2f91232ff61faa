#include "core/process/supervise.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include <bottega/json.hpp>

#include "core/process/child.hpp"
#include "core/system/clock.hpp"
#include "core/system/interrupt.hpp"

namespace bottega {
namespace {

class Supervisor {
 public:
  Supervisor(const Job& job, const Supervision& supervision) : supervision_(supervision) {
    Pipe out = Pipe::Make();
    Pipe err = Pipe::Make();
    Pipe lifeline = Pipe::MakeSocket();
    const Descriptor input = Descriptor::InMemory(supervision.input);
    const Descriptor orders = Descriptor::InMemory(sdk::Encode(job));
    const int error_end = supervision.on_error ? err.writer.get() : out.writer.get();
    const int input_end = supervision.relay ? supervision.relay->input : input.get();
    SpawnOptions options{
        .program = "/proc/self/exe",
        .argv = {kKeeperName},
        .environment = CurrentEnvironment(),
        .descriptors = {input_end, out.writer.get(), error_end, lifeline.writer.get(),
                        orders.get()},
        .new_session = true,  // Out of reach of Ctrl-C, which is bottega's to handle.
    };
    if (supervision.lock >= 0) options.descriptors.push_back(supervision.lock);
    keeper_.emplace(options);
    out_ = std::move(out.reader);
    err_ = std::move(err.reader);
    lifeline_ = std::move(lifeline.reader);
  }

  Ending Run() {
    has_begun_ = !supervision_.relay;
    RestartIdleClock();
    while (PassOutputOn()) {
      if (!has_begun_ && supervision_.relay->has_begun()) Begin(*supervision_.relay);
      if (!supervision_.has_finished || !supervision_.has_finished()) {
        linger_ = {};
      } else if (!linger_.is_set()) {
        linger_ = Deadline::After(supervision_.linger_seconds);
      }
      // A result that was given before the interrupt stands.
      if (Interrupted()) Stop(linger_.is_set() ? EndCause::kLingered : EndCause::kInterrupted);
      if (linger_.passed()) Stop(EndCause::kLingered);
      if (idle_.passed()) Stop(EndCause::kIdle);
      if (limit_.passed()) Stop(EndCause::kLost);
    }
    return Report();
  }

 private:
  void Begin(const RelayCommand& relay) {
    has_begun_ = true;
    limit_ = Deadline::After(relay.limit_seconds);
    RestartIdleClock();
    ::send(lifeline_.get(), ".", 1, MSG_NOSIGNAL);
  }

  void RestartIdleClock() {
    if (has_begun_) idle_ = Deadline::After(supervision_.idle_seconds);
  }

  /// Waits for one round of output. False once the keeper is done and nothing is left to read.
  bool PassOutputOn() {
    std::array<pollfd, 5> watched{{
        {.fd = out_.get(), .events = POLLIN},
        {.fd = err_.get(), .events = POLLIN},
        {.fd = lifeline_.get(), .events = POLLIN},
        {.fd = stopped_ ? -1 : InterruptDescriptor(), .events = POLLIN},
        {.fd = stopped_ ? -1 : supervision_.stop, .events = POLLIN},
    }};
    const int timeout = Deadline::PollTimeoutOfFirst({idle_, linger_, limit_});
    ::poll(watched.data(), watched.size(), stopped_ ? -1 : timeout);
    if (watched[4].revents != 0) Stop(EndCause::kInterrupted);
    if (watched[0].revents != 0 && !out_.ReadSome(supervision_.on_output)) out_.Close();
    if (watched[1].revents != 0 && !err_.ReadSome(supervision_.on_error)) err_.Close();
    const bool had_output = watched[0].revents != 0 || watched[1].revents != 0;
    if (had_output) RestartIdleClock();
    // poll() looks at the pipes before the lifeline, so they get one more look after it.
    const bool was_done = std::exchange(keeper_done_, watched[2].revents != 0);
    if (keeper_done_ && !was_done) TakeReport();
    return had_output || !was_done || !keeper_done_;
  }

  void TakeReport() {
    // A keeper that left a request unread resets the socket, after its report.
    std::array<char, 4096> part{};
    for (ssize_t size = 0;
         (size = TEMP_FAILURE_RETRY(::read(lifeline_.get(), part.data(), part.size()))) > 0;) {
      report_.append(part.data(), static_cast<std::size_t>(size));
    }
    if (!report_.empty()) return;
    // The keeper was killed, so the job's processes can be found only by their session.
    for (const ProcessEntry& process : ListProcesses()) {
      if (process.session == keeper_->pid()) ::kill(process.pid, SIGKILL);
    }
    out_.Close();
    err_.Close();
  }

  void Stop(EndCause cause) {
    if (stopped_) return;
    stopped_ = cause;
    ::shutdown(lifeline_.get(), SHUT_WR);
    if (supervision_.relay) ::shutdown(supervision_.relay->input, SHUT_RD);
  }

  Ending Report() const {
    if (report_.empty()) return {.cause = EndCause::kInterrupted, .exit_code = 128 + SIGKILL};
    auto ending = sdk::Decode<Ending>(report_);
    if (ending.cause == EndCause::kInterrupted && stopped_) ending.cause = *stopped_;
    const bool out_of_time = ending.cause == EndCause::kTimedOut || ending.cause == EndCause::kIdle;
    if (out_of_time && linger_.is_set()) ending.cause = EndCause::kLingered;
    return ending;
  }

  const Supervision& supervision_;
  // Declared first so that it is destroyed last: closing the lifeline is what ends the keeper.
  std::optional<Child> keeper_;
  Descriptor out_;
  Descriptor err_;
  Descriptor lifeline_;
  Deadline idle_;
  Deadline linger_;
  Deadline limit_;
  bool has_begun_ = false;
  std::optional<EndCause> stopped_;
  bool keeper_done_ = false;
  std::string report_;
};

}  // namespace

Ending Supervise(const Job& job, const Supervision& supervision) {
  return Supervisor(job, supervision).Run();
}

}  // namespace bottega
