#include "client.hpp"

namespace bottega::acp {
namespace {

using sdk::JsonView;

constexpr int kProtocolVersion = 1;
constexpr int kMethodNotFound = -32601;
constexpr int kMostTurns = 20;
constexpr std::size_t kMostCalls = 1000;
constexpr const char* kGoOn =
    "Your role may not make that call, and no person is here to allow it. Go on without it.";

void Update(ToolCall& call, JsonView said) {
  if (said["kind"].exists()) call.kind = said["kind"].text();
  call.has_command = call.has_command || said["rawInput"]["command"].exists();
  const bool is_better =
      said["rawInput"]["command"].exists() || (said["title"].exists() && !call.has_command);
  if (is_better) call.words = WordsFor(said);
  for (const char* list : {"locations", "content"}) {
    for (const JsonView item : said[list].items()) {
      if (item["path"].exists()) call.paths.emplace(item["path"].text());
    }
  }
}

/// The values of a select, which may stand in groups.
sdk::Strings ValuesOf(JsonView option) {
  sdk::Strings values;
  for (const JsonView entry : option["options"].items()) {
    if (entry["value"].exists()) values.push_back(entry["value"].string());
    for (const JsonView member : entry["options"].items())
      values.push_back(member["value"].string());
  }
  return values;
}

}  // namespace

Client::Client(Orders orders, std::filesystem::path worktree, sdk::Strings prompt)
    : orders_(std::move(orders)), worktree_(std::move(worktree)), prompt_(std::move(prompt)) {}

// It offers neither files nor terminals, so the agent uses its own.
Client::Lines Client::Open() {
  Ask(Awaited::kInitialize, "initialize",
      {{"protocolVersion", kProtocolVersion},
       {"clientCapabilities", json::object()},
       {"clientInfo", {{"name", "bottega"}, {"version", BOTTEGA_VERSION}}}});
  return std::exchange(lines_, {});
}

Client::Lines Client::Hear(std::string_view line) {
  if (is_done_) return {};
  const JsonView message = parser_.Parse(line);
  if (!message["method"].exists()) {
    // An agent that cannot parse a message cannot name it in its error.
    const bool is_unparsed = !message["id"].exists() && message["error"]["code"].exists();
    if (is_unparsed || message["id"].number() == last_id_) HearReply(message);
  } else if (message["id"].exists()) {
    AnswerRequest(message);
  } else if (message["method"].text() == "session/update") {
    HearUpdate(message["params"]["update"]);
  }
  return std::exchange(lines_, {});
}

void Client::HearReply(JsonView reply) {
  if (reply["error"].exists()) return End();  // The plugin reads it from the agent's own line.
  const JsonView result = reply["result"];
  switch (awaited_) {
    case Awaited::kInitialize:
      if (result["protocolVersion"].number() != kProtocolVersion)
        return End("the agent does not speak version 1 of the Agent Client Protocol");
      return Ask(Awaited::kSession, "session/new",
                 {{"cwd", worktree_.string()}, {"mcpServers", json::array()}});
    case Awaited::kSession:
      session_ = result["sessionId"].text();
      return SetUp(result["configOptions"]);
    case Awaited::kOption:
      return SetUp(result["configOptions"]);
    case Awaited::kTurn:
      if (result["stopReason"].text().empty()) return End("its turn ended for no stated reason");
      if (!has_refused_ || !orders_.refusal_ends_turn) return End();
      return turns_ < kMostTurns ? Prompt({kGoOn}) : End("it kept trying what its role may not do");
  }
}

// The model comes first, as the efforts on offer may depend on it.
void Client::SetUp(JsonView options) {
  if (Choose(orders_.model, "model", options) || Choose(orders_.effort, "thought_level", options))
    return;
  return prompt_.empty() ? End() : Prompt(prompt_);
}

/// False when there is nothing left to choose.
bool Client::Choose(std::string& wanted, std::string_view category, JsonView options) {
  const std::string value = std::exchange(wanted, {});
  if (value.empty()) return false;
  std::string offered;
  for (const JsonView option : options.items()) {
    if (option["category"].text() != category) continue;
    for (const std::string& one : ValuesOf(option)) {
      offered += ", " + one;
      if (one != value) continue;
      Ask(Awaited::kOption, "session/set_config_option",
          {{"sessionId", session_}, {"configId", option["id"].text()}, {"value", value}});
      return true;
    }
  }
  End(std::string("the agent offers no ") + (category == "model" ? "model" : "effort") + " \"" +
      value + "\"; name it in the profile's \"options.args\", or use one of: " + kDefault +
      offered);
  return true;
}

void Client::Prompt(const sdk::Strings& texts) {
  json::array blocks;
  for (const std::string& text : texts) blocks.push_back({{"type", "text"}, {"text", text}});
  ++turns_;
  has_refused_ = false;
  Ask(Awaited::kTurn, "session/prompt", {{"sessionId", session_}, {"prompt", blocks}});
}

void Client::HearUpdate(JsonView update) {
  const std::string id = update["toolCallId"].string();
  if (id.empty()) return;
  const std::string_view status = update["status"].text();
  if (status == "completed" || status == "failed") {
    calls_.erase(id);
  } else if (calls_.contains(id) || calls_.size() < kMostCalls) {
    Update(calls_[id], update);
  }
}

void Client::AnswerRequest(JsonView request) {
  const JsonView id = request["id"];
  json::object answer{{"id", id.text()}};
  if (const auto number = id.number()) answer["id"] = *number;
  if (request["method"].text() == "session/request_permission") {
    answer["result"] = json::object{{"outcome", OutcomeFor(request["params"])}};
  } else {
    answer["error"] = {{"code", kMethodNotFound}, {"message", "Method not found"}};
  }
  Send(std::move(answer));
}

// Never "always": an agent may save that in the user's settings.
json::object Client::OutcomeFor(JsonView request) {
  const auto known = calls_.find(request["toolCall"]["toolCallId"].string());
  ToolCall call = known == calls_.end() ? ToolCall() : known->second;
  Update(call, request["toolCall"]);
  const std::vector<JsonView> options = request["options"].items();
  const auto option_to = [&](std::string_view kind) {
    return std::ranges::find(options, kind, [](JsonView option) { return option["kind"].text(); });
  };
  auto chosen = option_to("allow_once");
  if (chosen == options.end() || !IsAllowed(call, orders_.permissions, worktree_)) {
    has_refused_ = true;
    lines_.push_back({{kRefused, call.words}});
    chosen = option_to("reject_once");
  }
  if (chosen == options.end()) return {{"outcome", "cancelled"}};
  return {{"outcome", "selected"}, {"optionId", (*chosen)["optionId"].text()}};
}

void Client::Ask(Awaited awaited, const char* method, json::object params) {
  awaited_ = awaited;
  Send({{"id", ++last_id_}, {"method", method}, {"params", std::move(params)}});
}

void Client::Send(json::object message) {
  message["jsonrpc"] = "2.0";
  lines_.emplace_back()[kSent] = std::move(message);
}

void Client::End(const std::string& failure) {
  if (!failure.empty()) lines_.push_back({{kFailed, failure}});
  lines_.push_back({{kDone, true}});
  is_done_ = true;
}

}  // namespace bottega::acp
