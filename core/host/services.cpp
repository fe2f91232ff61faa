#include "core/host/services.hpp"

#include <bottega/call.hpp>

#include "core/process/command.hpp"
#include "core/system/clock.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/log.hpp"

namespace bottega {
namespace {

thread_local Deadline call_deadline;
thread_local Strings withheld_variables;

sdk::RunResult RunForPlugin(const sdk::RunRequest& request) {
  if (request.argv.empty()) throw sdk::Error(BOTTEGA_INVALID, "there is no program to run");
  Command command{.argv = request.argv,
                  .cwd = request.cwd,
                  .input = request.input,
                  .timeout_seconds = static_cast<double>(request.timeout_seconds),
                  .interruptible = true};
  UnsetAll(command.environment, withheld_variables);
  UnsetAll(command.environment, request.unset_env);
  SetAll(command.environment, request.env);
  try {
    const Completed completed = RunCommand(command);
    if (completed.timed_out) {
      throw Failed(
          fmt::format("{} did not answer in {} s", request.argv[0], request.timeout_seconds));
    }
    return {.exit_code = completed.exit_code,
            .out = ValidUtf8(completed.out),
            .err = ValidUtf8(completed.err)};
  } catch (const Error& error) {
    throw sdk::Error(BOTTEGA_UNAVAILABLE, error.what(), error.hint());
  }
}

bottega_status Run(void* /*context*/, bottega_text request, const bottega_reply* reply) noexcept {
  return sdk::Respond(reply, [&] {
    return sdk::Encode(RunForPlugin(sdk::Decode<sdk::RunRequest>(sdk::ViewOf(request))));
  });
}

void Log(void* context, std::int32_t level, bottega_text message) noexcept {
  if (level == BOTTEGA_LOG_WARNING) {
    static_cast<Reporter*>(context)->Warning(std::string(sdk::ViewOf(message)));
  } else {
    LogDebug("{}", sdk::ViewOf(message));
  }
}

std::int32_t ShouldStop(void* /*context*/) noexcept {
  return Interrupted() || call_deadline.passed() ? 1 : 0;
}

}  // namespace

bottega_host LentServices(Reporter& reporter) { return {&reporter, Run, Log, ShouldStop}; }

CallDeadline::CallDeadline(double seconds) { call_deadline = Deadline::After(seconds); }

CallDeadline::~CallDeadline() { call_deadline = {}; }

WithheldVariables::WithheldVariables(Strings names) { withheld_variables = std::move(names); }

WithheldVariables::~WithheldVariables() { withheld_variables.clear(); }

}  // namespace bottega
