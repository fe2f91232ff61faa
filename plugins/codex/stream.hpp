#pragma once

#include <bottega/json_lines.hpp>
#include <bottega/plugin.hpp>

namespace bottega::codex {

inline constexpr const char* kSignInHint = "sign in with: codex login";

/// Reads `codex exec --json`.
class Stream : public sdk::Session {
 public:
  void ReadLine(std::string_view line, const sdk::Events& events) override;
  sdk::Result Finish(const sdk::Exit& exit) override;

 private:
  void ReadItem(sdk::JsonView item, bool is_start, const sdk::Events& events);

  sdk::JsonLines lines_;
  sdk::Result result_;
  bool has_started_ = false;
  bool has_ended_ = false;
};

}  // namespace bottega::codex
