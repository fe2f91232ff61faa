// Takes the input as what each harness printed.
#include "core/system/text.hpp"
#include "fuzz.hpp"
#include "plugins/acp/bridge/client.hpp"
#include "plugins/acp/stream.hpp"
#include "plugins/claude/stream.hpp"
#include "plugins/codex/stream.hpp"
#include "plugins/opencode/stream.hpp"

namespace bottega {
namespace {

void CheckEvent(void* /*context*/, const char* /*kind*/, bottega_text event) {
  Require(!Contains(OneLine(sdk::ViewOf(event)), "\x1b"), "an escape would reach the terminal");
}

template <class Stream>
void Read(const Strings& lines, int exit_code) {
  const bottega_events events{.emit = CheckEvent};
  Stream stream;
  for (const std::string& line : lines) stream.ReadLine(line, sdk::Events(&events));
  // The result reaches the host as JSON, and the host must be able to read it.
  const auto result = sdk::Decode<sdk::Result>(sdk::Encode(stream.Finish({exit_code})));
  Require(!result.failure || result.final_message.empty(), "a failed run has a final message");
  Require(!result.failure || !result.failure->message.empty(), "a failure has no message");
  Require(!result.usage || result.usage->input_tokens >= 0, "a count of tokens is negative");
  Require(result.cost_usd.value_or(0) >= 0, "the cost is negative");
}

void Answer(const Strings& lines) {
  acp::Client client({.model = "large"}, "/worktree", {"Plan it."});
  client.Open();
  for (const std::string& line : lines) {
    const bool was_done = client.is_done();
    Require(client.Hear(line).empty() || !was_done, "the bridge speaks after its end");
  }
}

}  // namespace

void Fuzz(std::string_view input) {
  constexpr std::array kExitCodes{0, 1, 130};
  const int exit_code = kExitCodes.at(input.size() % kExitCodes.size());
  const Strings lines = Split(input, '\n');
  Read<acp::Stream>(lines, exit_code);
  Answer(lines);
  Read<claude::Stream>(lines, exit_code);
  Read<codex::Stream>(lines, exit_code);
  Read<opencode::Stream>(lines, exit_code);
}

}  // namespace bottega
