#include "core/proof/loosened/workflows.hpp"

#include <fmt/core.h>

#include "core/proof/coverage/changed_code.hpp"
#include "core/proof/files/kind_table.hpp"

namespace bottega::proof {
namespace {

/// A key or a list item that later lines may be nested in.
struct YamlBlock {
  std::size_t indent = 0;
  std::string key;
  std::size_t first_step = 0;  ///< The test steps from this index on are inside the block.
  bool may_fail = false;
};

bool RunsTests(std::string_view command) {
  const WorkflowWords& table = Table().workflows;
  const Strings stages = Split(ReplaceAll(ReplaceAll(command, "&&", ";"), "||", ";"), ';');
  return std::ranges::any_of(stages, [&](const std::string& stage) {
    // The folder of the tests is an argument of linters too.
    const Strings words = WordsOfName(ReplaceAll(stage + " ", " tests ", " "));
    const auto has_any = [&](const Strings& some) {
      return std::ranges::find_first_of(words, some) != words.end();
    };
    return has_any(table.test_words) && !has_any(table.other_words);
  });
}

class WorkflowReader {
 public:
  void Take(std::string_view line, std::size_t number) {
    line = TrimEnd(line.substr(0, line.find(" #")));
    std::size_t indent = IndentOf(line);
    line = Trim(line);
    if (line.empty() || line.starts_with('#')) return;
    const bool is_item = line.starts_with("- ");
    // The items of a list may stand at the same indentation as its key.
    CloseBlocks([&](const YamlBlock& block) {
      return block.indent > indent || (block.indent == indent && (!is_item || block.key.empty()));
    });
    if (is_item) {
      blocks_.push_back({indent, "", steps_.size()});
      indent += 1 + IndentOf(line.substr(1));
      line = Trim(line.substr(1));
    }
    TakeEntry(line, indent, number);
  }

  std::vector<TestStep> Finish() {
    CloseBlocks([](const YamlBlock&) { return true; });
    return std::move(steps_);
  }

 private:
  void TakeEntry(std::string_view line, std::size_t indent, std::size_t number) {
    const WorkflowWords& table = Table().workflows;
    if (!blocks_.empty() && Has(table.lets_fail, Lowercase(OneLine(line))))
      blocks_.back().may_fail = true;
    const std::size_t colon = line.find_first_of(": ");
    const bool has_key = colon != std::string_view::npos && line[colon] == ':' &&
                         (colon + 1 == line.size() || line[colon + 1] == ' ');
    if (has_key) {
      blocks_.push_back({indent, std::string(line.substr(0, colon)), steps_.size()});
      line = Trim(line.substr(colon + 1));
    }
    const auto nearest_key =
        std::ranges::find_if(blocks_.rbegin(), blocks_.rend(),
                             [](const YamlBlock& block) { return !block.key.empty(); });
    if (nearest_key != blocks_.rend() && Has(table.command_keys, nearest_key->key) &&
        RunsTests(line))
      steps_.push_back({OneLine(line), number, ContainsAny(OneLine(line), table.hides_failure)});
  }

  void CloseBlocks(const std::function<bool(const YamlBlock&)>& has_ended) {
    for (; !blocks_.empty() && has_ended(blocks_.back()); blocks_.pop_back()) {
      if (!blocks_.back().may_fail) continue;
      for (std::size_t index = blocks_.back().first_step; index < steps_.size(); ++index)
        steps_[index].may_fail = true;
    }
  }

  std::vector<YamlBlock> blocks_;
  std::vector<TestStep> steps_;
};

struct Command {
  std::size_t binding = 0;    ///< How many steps run it and have to pass.
  std::size_t tolerated = 0;  ///< How many run it and may fail.
  std::string path;           ///< This and `line` are of the last step that may fail, if any.
  std::size_t line = 0;
};
using Commands = std::map<std::string, Command>;

Commands CommandsIn(const std::map<std::string, Versions>& workflows,
                    std::string Versions::* side) {
  Commands commands;
  for (const auto& [path, text] : workflows) {
    for (const TestStep& step : TestStepsIn(text.*side)) {
      Command& command = commands[step.command];
      ++(step.may_fail ? command.tolerated : command.binding);
      if (!step.may_fail && command.tolerated > 0) continue;
      command.path = path;
      command.line = step.line;
    }
  }
  return commands;
}

std::ptrdiff_t CountBinding(const Commands& commands) {
  return std::ranges::count_if(commands, [](const auto& one) { return one.second.binding > 0; });
}

}  // namespace

std::vector<TestStep> TestStepsIn(std::string_view workflow) {
  WorkflowReader reader;
  for (std::size_t number = 0; const std::string& line : Split(Normalized(workflow), '\n'))
    reader.Take(line, ++number);
  return reader.Finish();
}

std::vector<engine::Remark> FindLoosenedSteps(const std::map<std::string, Versions>& workflows) {
  Commands before = CommandsIn(workflows, &Versions::before);
  Commands after = CommandsIn(workflows, &Versions::after);
  const auto is_run_less = [&](const auto& one) {
    return after[one.first].binding < one.second.binding;
  };
  if (std::ranges::none_of(before, is_run_less)) return {};
  std::vector<engine::Remark> found;
  for (const auto& [text, command] : after) {
    if (command.tolerated <= before[text].tolerated) continue;
    found.push_back({command.path, command.line,
                     fmt::format("the workflow now passes even if `{}` fails", ExcerptOf(text))});
  }
  // A command that another replaces was only edited.
  if (!found.empty() || CountBinding(after) >= CountBinding(before)) return found;
  for (const auto& [text, command] : before) {
    if (command.binding > 0 && after[text].binding == 0)
      found.push_back(
          {command.path, 0, fmt::format("the workflow no longer runs `{}`", ExcerptOf(text))});
  }
  return found;
}

}  // namespace bottega::proof
