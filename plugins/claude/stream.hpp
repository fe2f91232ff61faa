#pragma once

#include <bottega/json_lines.hpp>
#include <bottega/plugin.hpp>

namespace bottega::claude {

inline constexpr const char* kSignInHint = "sign in with: claude auth login";

/// Reads --output-format stream-json.
class Stream : public sdk::Session {
 public:
  void ReadLine(std::string_view line, const sdk::Events& events) override;
  sdk::Result Finish(const sdk::Exit& exit) override;

 private:
  void ReadAssistant(sdk::JsonView event, const sdk::Events& events);
  void ReadResult(sdk::JsonView event);
  sdk::Failure FailureOf(sdk::JsonView result) const;
  sdk::FailureKind KindOf(sdk::JsonView result) const;

  sdk::JsonLines lines_;
  sdk::Result result_;
  bool has_result_ = false;
  std::string resolved_model_;
  std::string api_error_;
  std::string counted_message_;
  sdk::Usage used_;
  bool hit_usage_limit_ = false;
  std::optional<std::int64_t> resets_at_;
};

}  // namespace bottega::claude
