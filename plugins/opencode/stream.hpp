#pragma once

#include <bottega/json_lines.hpp>
#include <bottega/plugin.hpp>

namespace bottega::opencode {

/// Reads `opencode run --format json`. It has no closing event: a run is a series of steps, one for
/// each reply of the model, and the answer is the step that stops without having called a tool.
class Stream : public sdk::Session {
 public:
  void ReadLine(std::string_view line, const sdk::Events& events) override;
  sdk::Result Finish(const sdk::Exit& exit) override;

 private:
  struct Step {
    std::string text;
    bool called_a_tool = false;
    bool was_cut_off = false;
    bool gave_the_answer = false;
  };

  void ReadText(sdk::JsonView part, const sdk::Events& events);
  void ReadToolCall(sdk::JsonView part, const sdk::Events& events);
  void EndStep(sdk::JsonView part, const sdk::Events& events);

  sdk::JsonLines lines_;
  sdk::Result result_;
  Step step_;
  std::optional<std::string> answer_;
};

}  // namespace bottega::opencode
