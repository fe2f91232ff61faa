#pragma once

#include <bottega/plugin.hpp>

#include "known_agents.hpp"

namespace bottega::acp {

/// Reads what the bridge prints.
class Stream : public sdk::Session {
 public:
  /// `agent` may be null. `model` is the one that was asked for.
  explicit Stream(const KnownAgent* agent = nullptr, std::string model = kDefault)
      : agent_(agent), model_(std::move(model)) {}

  void ReadLine(std::string_view line, const sdk::Events& events) override;
  sdk::Result Finish(const sdk::Exit& exit) override;

 private:
  void ReadUpdate(sdk::JsonView update, const sdk::Events& events);
  void ReadWords(std::string_view words);
  void ReadReply(sdk::JsonView reply, const sdk::Events& events);
  void EndMessage(const sdk::Events& events);
  void Fail(sdk::FailureKind kind, std::string message);

  const KnownAgent* agent_;
  std::string model_;
  sdk::JsonLines lines_;
  sdk::Result result_;
  std::string words_;      ///< Since the last tool call. The protocol marks no message as final.
  std::string complaint_;  ///< The agent's last words, if they are its program's error.
  bool has_started_ = false;
  bool is_done_ = false;
};

}  // namespace bottega::acp
