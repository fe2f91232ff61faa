#include "stream.hpp"

#include <charconv>
#include <cmath>

#include "names.hpp"

namespace bottega::opencode {
namespace {

using sdk::FailureKind;
using sdk::JsonView;

constexpr std::size_t kMostDenials = 50;
constexpr std::size_t kLongestDenial = 1000;
constexpr std::size_t kLongestText = std::size_t{16} << 20U;

bool Mentions(JsonView text, std::string_view words) {
  return text.text().find(words) != std::string_view::npos;
}

std::string DescribeCall(JsonView tool, JsonView input) {
  for (const char* key : {"command", "filePath", "pattern"}) {
    if (input[key].exists()) return tool.string().append(": ").append(input[key].text());
  }
  return tool.string();
}

FailureKind KindOf(JsonView error) {
  const std::string_view name = error["name"].text();
  const JsonView data = error["data"];
  const std::int64_t status = data["statusCode"].count();
  if (name == "MessageAbortedError") return FailureKind::kInterrupted;
  if (name == "ProviderAuthError" || status == 401) return FailureKind::kAuth;
  const JsonView body = data["responseBody"];
  if (status == 402 || Mentions(body, "insufficient_quota") ||
      Mentions(body, "credit balance is too low"))
    return FailureKind::kAuth;
  if (status == 429) {
    const bool is_used_up = Mentions(body, "usage limit") || Mentions(body, "UsageLimit");
    return is_used_up ? FailureKind::kUsageLimit : FailureKind::kRateLimit;
  }
  if (status == 529) return FailureKind::kOverloaded;
  if (status >= 500) return FailureKind::kServerError;
  const bool had_no_reply = status == 0 && !data["responseBody"].exists();
  if (had_no_reply && data["isRetryable"].is_true()) return FailureKind::kConnectionLost;
  return FailureKind::kOther;
}

std::optional<std::int64_t> ResetTime(JsonView event) {
  const std::string_view header = event["error"]["data"]["responseHeaders"]["retry-after"].text();
  std::uint32_t seconds = 0;
  std::from_chars(header.data(), header.data() + header.size(), seconds);
  const auto milliseconds = event["timestamp"].number();
  if (seconds == 0 || !milliseconds) return std::nullopt;
  return *milliseconds / 1000 + seconds;
}

sdk::Failure FailureOf(JsonView event) {
  const JsonView error = event["error"];
  sdk::Failure failure{.kind = KindOf(error), .message = error["data"]["message"].string()};
  if (failure.message.empty()) failure.message = "opencode failed: " + error["name"].string();
  if (failure.kind == FailureKind::kAuth) failure.hint = kSignInHint;
  if (failure.kind == FailureKind::kRateLimit || failure.kind == FailureKind::kUsageLimit) {
    failure.resets_at = ResetTime(event);
  }
  // An error that has only a reference is spelt out in the log.
  if (error["data"]["ref"].exists()) failure.hint = "to find its log: opencode debug paths";
  return failure;
}

void AddUsage(JsonView step, sdk::Result& result) {
  const JsonView tokens = step["tokens"];
  if (tokens.exists()) {
    sdk::Usage usage = result.usage.value_or(sdk::Usage{});
    usage.input_tokens += tokens["input"].count() + tokens["cache"]["write"].count();
    usage.cached_input_tokens += tokens["cache"]["read"].count();
    usage.output_tokens += tokens["output"].count() + tokens["reasoning"].count();
    result.usage = usage;
  }
  // 0 is also what it gives for a model whose price it does not know.
  const double cost = step["cost"].number<double>().value_or(0);
  const double total = result.cost_usd.value_or(0) + cost;
  if (cost > 0 && std::isfinite(total)) result.cost_usd = total;
}

}  // namespace

void Stream::ReadLine(std::string_view line, const sdk::Events& events) {
  const JsonView event = lines_.Parse(line);
  const std::string_view type = event["type"].text();
  if (result_.session_id.empty()) result_.session_id = event["sessionID"].text();
  if (type == "step_start") {
    step_ = {};
  } else if (type == "text") {
    ReadText(event["part"], events);
  } else if (type == "tool_use") {
    ReadToolCall(event["part"], events);
  } else if (type == "step_finish") {
    EndStep(event["part"], events);
  } else if (type == "error" && !result_.failure) {
    // It may work on after an error, and exits with 1 all the same.
    result_.failure = FailureOf(event);
  }
}

void Stream::ReadText(JsonView part, const sdk::Events& events) {
  // The summary of a full context looks like an answer, until opencode tells the agent to go on.
  if (part["metadata"]["compaction_continue"].is_true() && step_.gave_the_answer) {
    answer_.reset();
    events.Resumed();
  }
  const std::string_view text = part["text"].text();
  if (part["synthetic"].is_true() || text.empty()) return;
  events.Message(text);
  if (step_.text.size() + text.size() > kLongestText) return;
  step_.text.append(step_.text.empty() ? "" : "\n\n").append(text);
}

void Stream::ReadToolCall(JsonView part, const sdk::Events& events) {
  step_.called_a_tool = true;
  const JsonView input = part["state"]["input"];
  // A tool that is denied as a whole is not offered, and a call to it arrives as one to "invalid".
  const bool is_withheld =
      part["tool"].text() == "invalid" && Mentions(input["error"], "unavailable tool");
  const std::string call = is_withheld ? input["tool"].string() : DescribeCall(part["tool"], input);
  events.Action(call);
  const bool is_denied = part["state"]["error"].text().starts_with("The user has specified a rule");
  if ((is_withheld || is_denied) && result_.denials.size() < kMostDenials) {
    result_.denials.push_back(call.substr(0, kLongestDenial));
  }
}

void Stream::EndStep(JsonView part, const sdk::Events& events) {
  AddUsage(part, result_);
  if (result_.usage) events.Tokens(*result_.usage);
  if (result_.cost_usd) events.Cost(*result_.cost_usd);
  const std::string_view reason = part["reason"].text();
  step_.was_cut_off = reason == "length";
  // When the answer itself fills the context, a summary and some small talk follow it.
  if (reason != "stop" || step_.called_a_tool || answer_ || result_.failure) return;
  answer_ = step_.text;
  step_.gave_the_answer = true;
  events.Finished();
}

sdk::Result Stream::Finish(const sdk::Exit& exit) {
  constexpr int kBySigint = 130;
  constexpr int kBySigterm = 143;
  if (result_.failure) return std::move(result_);
  if (answer_) {
    result_.final_message = *answer_;
  } else if (exit.exit_code == kBySigint || exit.exit_code == kBySigterm) {
    result_.failure = {.kind = FailureKind::kInterrupted, .message = "opencode was interrupted"};
  } else if (step_.was_cut_off) {
    result_.failure = {.message = "its answer was cut off at the model's output limit"};
  }
  return std::move(result_);
}

}  // namespace bottega::opencode
