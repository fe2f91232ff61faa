#include "stream.hpp"

#include <algorithm>
#include <cmath>

namespace bottega::claude {
namespace {

using sdk::FailureKind;
using sdk::JsonView;

constexpr std::size_t kMostListed = 50;

std::string DescribeCall(JsonView tool, JsonView input) {
  for (const char* key : {"command", "file_path", "pattern"}) {
    if (input[key].exists()) return tool.string().append(": ").append(input[key].text());
  }
  return tool.string();
}

sdk::Usage UsageIn(JsonView usage) {
  return {usage["input_tokens"].count() + usage["cache_creation_input_tokens"].count(),
          usage["cache_read_input_tokens"].count(), usage["output_tokens"].count()};
}

/// "claude-haiku-4-5" is served as "claude-haiku-4-5-20251001", and a cloud provider's
/// "us.anthropic.claude-haiku-4-5-20251001-v1:0" is too.
bool IsSameModel(const std::string& resolved, const std::string& served) {
  constexpr std::size_t kDateSize = 9;
  const bool is_dated =
      served.size() == resolved.size() + kDateSize && served.starts_with(resolved + "-20") &&
      served.find_first_not_of("0123456789", resolved.size() + 1) == std::string::npos;
  const std::size_t vendor = resolved.find("anthropic.");
  std::string plain = resolved.substr(vendor == std::string::npos ? 0 : vendor + 10);
  plain = plain.substr(0, plain.rfind("-v"));
  std::ranges::replace(plain, '@', '-');
  return served == resolved || served == plain || is_dated;
}

}  // namespace

void Stream::ReadLine(std::string_view line, const sdk::Events& events) {
  // What the tools answered is most of a stream, and says nothing about the run.
  if (line.starts_with(R"({"type":"user",)")) return;
  const JsonView event = lines_.Parse(line);
  const std::string_view type = event["type"].text();
  if (type == "assistant") {
    ReadAssistant(event, events);
  } else if (type == "result") {
    ReadResult(event);
    if (result_.cost_usd) events.Cost(*result_.cost_usd);
    events.Finished();
  } else if (type == "system" && event["subtype"].text() == "init") {
    const std::string_view model = event["model"].text();
    resolved_model_ = model.substr(0, model.find('['));  // "[1m]" only widens the context.
    result_.session_id = event["session_id"].text();
  } else if (type == "rate_limit_event") {
    hit_usage_limit_ = event["rate_limit_info"]["status"].text() == "rejected";
    resets_at_ = event["rate_limit_info"]["resetsAt"].number();
  }
}

void Stream::ReadAssistant(JsonView event, const sdk::Events& events) {
  if (event["parent_tool_use_id"].exists()) return;  // A subagent's.
  api_error_ = event["error"].text();
  const JsonView message = event["message"];
  const std::string_view model = message["model"].text();
  if (model == "<synthetic>") return;
  sdk::Strings& models = result_.models;
  if (!model.empty() && models.size() < kMostListed && std::ranges::count(models, model) == 0) {
    models.emplace_back(model);
  }
  // Each block of a message comes as an event of its own, and repeats the usage.
  if (const std::string_view id = message["id"].text(); id != counted_message_) {
    counted_message_ = id;
    events.Tokens(used_ += UsageIn(message["usage"]));
  }
  for (const JsonView block : message["content"].items()) {
    if (block["type"].text() == "text") events.Message(block["text"].text());
    if (block["type"].text() == "tool_use")
      events.Action(DescribeCall(block["name"], block["input"]));
  }
}

void Stream::ReadResult(JsonView event) {
  // The cost is a running total. All else in a later result only answers a notification.
  const double cost = event["total_cost_usd"].number<double>().value_or(-1);
  if (cost >= 0 && std::isfinite(cost)) result_.cost_usd = cost;
  if (has_result_ && event["origin"].exists()) return;
  has_result_ = true;
  if (event["usage"].exists()) result_.usage = UsageIn(event["usage"]);
  for (const JsonView denial : event["permission_denials"].items()) {
    if (result_.denials.size() >= kMostListed) break;
    result_.denials.push_back(DescribeCall(denial["tool_name"], denial["tool_input"]));
  }
  // An API error has the subtype "success", so neither field is enough alone.
  const bool failed = event["is_error"].is_true() || event["subtype"].text().starts_with("error");
  result_.failure = failed ? std::optional(FailureOf(event)) : std::nullopt;
  result_.final_message = failed ? "" : event["result"].text();
}

FailureKind Stream::KindOf(JsonView result) const {
  const std::int64_t status = result["api_error_status"].count();
  if (result["terminal_reason"].text().starts_with("aborted")) return FailureKind::kInterrupted;
  if (result["subtype"].text() == "error_max_budget_usd") return FailureKind::kBudget;
  if (status == 401 || api_error_ == "authentication_failed") return FailureKind::kAuth;
  if (status == 402 || api_error_ == "billing_error") return FailureKind::kAuth;
  if (status == 429 || api_error_ == "rate_limit") {
    return hit_usage_limit_ ? FailureKind::kUsageLimit : FailureKind::kRateLimit;
  }
  if (status == 529) return FailureKind::kOverloaded;
  if (status >= 500) return FailureKind::kServerError;
  return api_error_ == "server_error" ? FailureKind::kConnectionLost : FailureKind::kOther;
}

sdk::Failure Stream::FailureOf(JsonView result) const {
  sdk::Failure failure{.kind = KindOf(result), .message = result["result"].string()};
  for (const JsonView error : result["errors"].items()) {
    if (failure.message.empty()) failure.message = error.text();
  }
  if (failure.message.empty()) failure.message = "claude reported " + result["subtype"].string();
  if (failure.kind == FailureKind::kInterrupted) failure.message = "claude was interrupted";
  if (failure.kind == FailureKind::kAuth && api_error_ != "billing_error")
    failure.hint = kSignInHint;
  if (failure.kind == FailureKind::kBudget) failure.hint = "raise the profile's \"max_budget_usd\"";
  if (failure.kind == FailureKind::kUsageLimit) failure.resets_at = resets_at_;
  return failure;
}

sdk::Result Stream::Finish(const sdk::Exit& exit) {
  for (const std::string& model : result_.models) {
    if (IsSameModel(resolved_model_, model)) result_.resolved_models.push_back(model);
  }
  constexpr int kBySigint = 130;
  constexpr int kBySigterm = 143;
  if (!has_result_ && (exit.exit_code == kBySigint || exit.exit_code == kBySigterm)) {
    result_.failure = {.kind = FailureKind::kInterrupted, .message = "claude was interrupted"};
  }
  return std::move(result_);
}

}  // namespace bottega::claude
