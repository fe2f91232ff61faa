#include "stream.hpp"

#include <ctime>

#include "sandbox_failure.hpp"

namespace bottega::codex {
namespace {

using sdk::FailureKind;
using sdk::JsonView;

constexpr auto kNone = std::string_view::npos;

/// Reads "try again at 5:43 PM" and "try again at Dec 26th, 2026 5:43 PM", in local time.
std::optional<std::int64_t> ResetTime(const std::string& message) {
  constexpr std::string_view kLead = "ry again at ";
  const std::size_t lead = message.rfind(kLead);
  if (lead == kNone) return std::nullopt;
  std::string when = message.substr(lead + kLead.size());
  const std::size_t comma = when.find(',');
  const bool has_date = comma != kNone && comma >= 2;
  if (has_date) when.erase(comma - 2, 2);  // The "th" of "26th".

  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  ::localtime_r(&now, &parts);
  if (::strptime(when.c_str(), has_date ? "%b %d, %Y %I:%M %p" : "%I:%M %p", &parts) == nullptr) {
    return std::nullopt;
  }
  parts.tm_sec = 59;  // The text drops the seconds.
  parts.tm_isdst = -1;
  if (!has_date && std::mktime(&parts) < now) ++parts.tm_mday;
  return std::mktime(&parts);
}

bool LacksCredit(std::string_view message) {
  return message.find("Quota exceeded") != kNone || message.find("status 402") != kNone;
}

/// Codex gives the kind of its own errors only in their text.
FailureKind KindOf(std::string_view message) {
  const auto says = [&](std::string_view words) { return message.find(words) != kNone; };
  if (says("usage limit")) return FailureKind::kUsageLimit;
  if (says("status 401") || says("status: 401") || says("sign in again")) return FailureKind::kAuth;
  if (LacksCredit(message)) return FailureKind::kAuth;
  if (says("status 429") || says("status: 429") || says("rate limit"))
    return FailureKind::kRateLimit;
  if (says("status 529") || says("at capacity")) return FailureKind::kOverloaded;
  if (says("status 5") || says("high demand")) return FailureKind::kServerError;
  if (says("stream disconnected") || says("Connection failed")) return FailureKind::kConnectionLost;
  return FailureKind::kOther;
}

sdk::Failure FailureOf(const std::string& message) {
  sdk::Failure failure{.kind = KindOf(message),
                       .message = message.empty() ? "the turn failed" : message};
  if (failure.kind == FailureKind::kAuth && !LacksCredit(message)) failure.hint = kSignInHint;
  if (failure.kind == FailureKind::kUsageLimit) failure.resets_at = ResetTime(message);
  return failure;
}

/// The B of "model rerouted: A -> B (why)", which is the only place where a model is named.
std::string ReroutedModel(std::string_view warning) {
  const std::size_t arrow = warning.find(" -> ");
  if (!warning.starts_with("model rerouted: ") || arrow == kNone) return {};
  warning.remove_prefix(arrow + 4);
  return std::string(warning.substr(0, warning.find(' ')));
}

}  // namespace

void Stream::ReadLine(std::string_view line, const sdk::Events& events) {
  const JsonView event = lines_.Parse(line);
  const std::string_view type = event["type"].text();
  if (type == "item.started" || type == "item.completed") {
    ReadItem(event["item"], type == "item.started", events);
  } else if (type == "thread.started") {
    has_started_ = true;
    result_.session_id = event["thread_id"].text();
  } else if (type == "turn.completed") {
    const JsonView usage = event["usage"];
    const std::int64_t input = usage["input_tokens"].count();
    const std::int64_t cached = std::min(usage["cached_input_tokens"].count(), input);
    result_.usage = {input - cached, cached, usage["output_tokens"].count()};
    events.Tokens(*result_.usage);
    has_ended_ = true;
    events.Finished();
  } else if (type == "turn.failed") {
    result_.failure = FailureOf(event["error"]["message"].string());
    has_ended_ = true;
    events.Finished();
  }
}

void Stream::ReadItem(JsonView item, bool is_start, const sdk::Events& events) {
  const std::string_view type = item["type"].text();
  if (type == "agent_message") {
    result_.final_message = item["text"].text();
    if (!is_start) events.Message(result_.final_message);
  } else if (type == "error") {
    const std::string model = ReroutedModel(item["message"].text());
    if (!model.empty()) result_.models = {model};
  } else if (type == "command_execution" || type == "file_change" || type.ends_with("tool_call") ||
             type == "web_search") {
    // A command that was left running completes after the last word, and does not cancel it.
    if (!is_start && type == "command_execution") return;
    result_.final_message.clear();  // What was said before a tool ran is a remark, not the answer.
    if (is_start) events.Action(item["command"].exists() ? item["command"].text() : type);
  }
}

sdk::Result Stream::Finish(const sdk::Exit& exit) {
  if (!has_ended_ || result_.failure) result_.final_message.clear();
  if (has_started_ && !has_ended_ && exit.exit_code == 1) {
    result_.failure = {.kind = FailureKind::kInterrupted, .message = "codex was interrupted"};
  }
  if (!has_started_ && !result_.failure) result_.failure = SandboxFailureIn(exit);
  return std::move(result_);
}

}  // namespace bottega::codex
