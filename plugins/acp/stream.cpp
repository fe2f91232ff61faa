#include "stream.hpp"

#include <charconv>
#include <cmath>

namespace bottega::acp {
namespace {

using sdk::FailureKind;
using sdk::JsonView;

constexpr std::size_t kMostDenials = 50;
constexpr std::size_t kLongestDenial = 1000;
constexpr std::size_t kLongestMessage = std::size_t{16} << 20U;

/// `code` is one of the protocol's, or the HTTP status that some agents give instead.
FailureKind KindOf(std::int64_t code) {
  if (code == -32000 || code == 401 || code == 402) return FailureKind::kAuth;
  if (code == -32003) return FailureKind::kUsageLimit;
  if (code == 429) return FailureKind::kRateLimit;
  if (code == -32004 || code == 503 || code == 529) return FailureKind::kOverloaded;
  if (code == -32800) return FailureKind::kInterrupted;
  return code >= 500 && code < 600 ? FailureKind::kServerError : FailureKind::kOther;
}

/// As in "(HTTP 401)" and "Last error: 429". 0 if there is none.
std::int64_t StatusIn(std::string_view complaint) {
  std::int64_t status = 0;
  for (const std::string_view lead : {"HTTP ", "error: "}) {
    const std::size_t at = complaint.rfind(lead);
    if (at != std::string_view::npos && status == 0)
      std::from_chars(complaint.data() + at + lead.size(), complaint.end(), status);
  }
  return status;
}

sdk::Usage UsageIn(JsonView usage) {
  const std::int64_t input = usage["inputTokens"].count();
  const std::int64_t output = usage["outputTokens"].count();
  const std::int64_t cached = usage["cachedReadTokens"].count();
  // Some agents count the cached tokens among the input, and some beside it.
  const bool holds_cached = usage["totalTokens"].count() < input + output + cached;
  return {holds_cached ? std::max<std::int64_t>(input - cached, 0) : input, cached, output};
}

}  // namespace

void Stream::ReadLine(std::string_view line, const sdk::Events& events) {
  if (is_done_) return;
  const JsonView message = lines_.Parse(line);
  if (message[kSent].exists()) {
    has_started_ = true;
    if (message[kSent]["method"].text() == "session/prompt") words_.clear();
  } else if (message[kRefused].exists()) {
    if (result_.denials.size() < kMostDenials)
      result_.denials.emplace_back(message[kRefused].text().substr(0, kLongestDenial));
  } else if (message[kFailed].exists()) {
    Fail(FailureKind::kOther, message[kFailed].string());
  } else if (message[kDone].exists()) {
    is_done_ = true;
    events.Finished();
  } else if (message["method"].text() == "session/update") {
    ReadUpdate(message["params"]["update"], events);
  } else if (has_started_ && (message["id"].exists() || message["error"]["code"].exists()) &&
             !message["method"].exists()) {
    ReadReply(message, events);
  }
}

void Stream::ReadUpdate(JsonView update, const sdk::Events& events) {
  const std::string_view kind = update["sessionUpdate"].text();
  if (kind == "agent_message_chunk") {
    // After a stream that broke, Gemini gives its answer again from the start.
    if (update["_meta"]["reset"].is_true()) words_.clear();
    ReadWords(update["content"]["text"].text());
  } else if (kind == "tool_call") {
    EndMessage(events);
    words_.clear();  // What was said before a tool ran is a remark, not the answer.
    complaint_.clear();
    events.Action(WordsFor(update));
  } else if (kind == "usage_update" && update["cost"]["currency"].text() == "USD") {
    const double cost = update["cost"]["amount"].number<double>().value_or(0);
    if (cost <= 0 || !std::isfinite(cost)) return;
    result_.cost_usd = cost;
    events.Cost(cost);
  }
}

void Stream::ReadWords(std::string_view words) {
  const bool may_be_its_own = agent_ != nullptr && agent_->speaks_as_model;
  if (may_be_its_own && words_.empty() && words.starts_with("Info: ")) return;
  complaint_ = may_be_its_own && words.starts_with("Error: ") ? words : "";
  words_.append(words.substr(0, kLongestMessage - words_.size()));
}

void Stream::ReadReply(JsonView reply, const sdk::Events& events) {
  if (const JsonView error = reply["error"]; error.exists()) {
    const bool is_limit = error["data"]["errorKind"].text() == "rate_limit";
    const std::string_view details = error["data"]["details"].text();
    return Fail(is_limit ? FailureKind::kRateLimit : KindOf(error["code"].number().value_or(0)),
                error["message"].string().append(details.empty() ? "" : ": ").append(details));
  }
  const JsonView result = reply["result"];
  if (result["sessionId"].exists()) result_.session_id = result["sessionId"].text();
  const std::string_view reason = result["stopReason"].text();
  if (reason.empty()) return;
  EndMessage(events);
  if (result["usage"].exists()) {
    result_.usage = UsageIn(result["usage"]);
    events.Tokens(*result_.usage);
  }
  // Gemini repeats the name that it asked the server for, which proves nothing unless it differs.
  for (const JsonView used : result["_meta"]["quota"]["model_usage"].items()) {
    const std::string model = used["model"].string();
    if (model_ != kDefault && model != model_) result_.models = {model};
  }
  if (!complaint_.empty()) return Fail(KindOf(StatusIn(complaint_)), complaint_);
  if (reason == "cancelled") return Fail(FailureKind::kInterrupted, "its turn was cancelled");
  if (reason != "end_turn") Fail(FailureKind::kOther, "it stopped early: " + std::string(reason));
}

void Stream::EndMessage(const sdk::Events& events) {
  if (!words_.empty()) events.Message(words_);
}

void Stream::Fail(FailureKind kind, std::string message) {
  if (result_.failure) return;
  result_.failure = {kind, message.empty() ? "the agent gave an error" : std::move(message)};
  if (kind != FailureKind::kAuth) return;
  result_.failure->hint = agent_ != nullptr ? agent_->sign_in_hint : "sign in to the agent itself";
}

sdk::Result Stream::Finish(const sdk::Exit& /*exit*/) {
  if (is_done_ && !result_.failure) result_.final_message = std::move(words_);
  return std::move(result_);
}

}  // namespace bottega::acp
