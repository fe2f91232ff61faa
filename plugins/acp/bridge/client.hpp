// The client's half of one session of the protocol's version 1. It only decides what to say.
#pragma once

#include "../bridging.hpp"
#include "consent.hpp"

namespace bottega::acp {

namespace json = boost::json;

/// Each call gives the lines that the bridge prints. Those under kSent also go to the agent.
class Client {
 public:
  using Lines = std::vector<json::object>;

  /// With no `prompt`, it ends once the session is set up.
  Client(Orders orders, std::filesystem::path worktree, sdk::Strings prompt);

  Lines Open();
  Lines Hear(std::string_view line);
  bool is_done() const { return is_done_; }

 private:
  enum class Awaited { kInitialize, kSession, kOption, kTurn };

  void HearReply(sdk::JsonView reply);
  void SetUp(sdk::JsonView options);
  bool Choose(std::string& wanted, std::string_view category, sdk::JsonView options);
  void Prompt(const sdk::Strings& texts);
  void HearUpdate(sdk::JsonView update);
  void AnswerRequest(sdk::JsonView request);
  json::object OutcomeFor(sdk::JsonView request);

  void Ask(Awaited awaited, const char* method, json::object params);
  void Send(json::object message);
  void End(const std::string& failure = {});

  Orders orders_;
  std::filesystem::path worktree_;
  sdk::Strings prompt_;
  sdk::JsonLines parser_;
  Lines lines_;
  Awaited awaited_ = Awaited::kInitialize;
  std::int64_t last_id_ = 0;
  std::string session_;
  /// Those under way. A request for permission need not repeat what was said of its call.
  std::map<std::string, ToolCall> calls_;
  bool has_refused_ = false;  ///< In this turn.
  int turns_ = 0;
  bool is_done_ = false;
};

}  // namespace bottega::acp
