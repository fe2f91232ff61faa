// The only file that includes CLI11, which is slow to compile.
#include "cli/parser.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>

namespace bottega::cli {
namespace {

// A sentence such as "--dry-run writes a file" is text and no option, but CLI11 goes by the dash.
// It is hidden behind a byte that no argument can hold.
constexpr char kShield = '\0';

void Shield(std::string& word) {
  if (word.starts_with('-') && word.find_first_of(" \n") < word.find('='))
    word.insert(0, 1, kShield);
}

void Unshield(std::string& word) {
  if (word.starts_with(kShield)) word.erase(0, 1);
}

void AddParameter(CLI::App& app, const Parameter& parameter) {
  if (parameter.arity == Arity::kFlag) {
    app.add_flag(parameter.name, parameter.help);
    return;
  }
  CLI::Option* option = app.add_option(parameter.name)->description(parameter.help);
  option->type_name(parameter.placeholder)->required(parameter.arity == Arity::kRequired);
  if (parameter.arity == Arity::kMany) option->expected(1, -1)->allow_extra_args();
  if (parameter.arity == Arity::kMany || parameter.arity == Arity::kRepeated) option->take_all();
}

Arguments ArgumentsOf(const CLI::App& app, const Command& command) {
  std::map<std::string, Strings> values;
  for (const Parameter& parameter : command.parameters) {
    Strings given = app.get_option(parameter.name)->results();
    std::ranges::for_each(given, Unshield);
    const bool is_off =
        parameter.arity == Arity::kFlag && !app.get_option(parameter.name)->as<bool>();
    if (!given.empty() && !is_off) values[parameter.name] = given;
  }
  return Arguments(values);
}

/// Whether the words that were not understood look like the rest of a sentence.
bool LacksQuotes(const CLI::App& app) {
  const Strings stray = app.remaining(true);
  const auto is_plain = [](const std::string& word) {
    return !word.starts_with('-') && !Contains(word, " ");
  };
  return !stray.empty() && std::ranges::all_of(stray, is_plain);
}

/// Null when the line names no command. Refuses one that does not exist.
const Command* CommandIn(const Strings& words) {
  const auto word =
      std::ranges::find_if(words, [](const auto& each) { return !each.starts_with('-'); });
  if (word == words.end()) return nullptr;
  const auto found = std::ranges::find(Commands(), *word, &Command::name);
  if (found != Commands().end()) return &*found;
  Strings names;
  for (const Command& command : Commands()) names.push_back(command.name);
  throw BadUsage(
      fmt::format("\"{}\" is not a command", Clipped(*word, 80)),
      fmt::format("did you mean `bottega {}`? All are in: bottega --help", Nearest(*word, names)));
}

}  // namespace

ParsedCommand Parse(Strings words) {
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  ParsedCommand parsed{.command = CommandIn(words)};
  CLI::App app("Takes a request to a pull request, with the coding agents that you already have.",
               "bottega");
  app.set_version_flag("--version", std::string("bottega ") + Version());
  app.add_flag("-v,--verbose", parsed.verbose, "Print the debug log");
  app.require_subcommand(0, 1)->fallthrough()->footer("Start with: bottega demo");
  for (const Command& command : Commands()) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.summary);
    if (&command != parsed.command) continue;
    subcommand->footer("Example:\n  " + command.example);
    for (const Parameter& parameter : command.parameters) AddParameter(*subcommand, parameter);
  }

  std::ranges::for_each(words, Shield);
  std::ranges::reverse(words);  // CLI11 reads from the back.
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return {.text = app.help()};
  } catch (const CLI::CallForVersion& version) {
    return {.text = version.what()};
  } catch (const CLI::ParseError& error) {
    throw BadUsage(error.what(),
                   fmt::format("{}bottega {}--help",
                               LacksQuotes(app) ? "put quotes around text with spaces; see: " : "",
                               parsed.command != nullptr ? parsed.command->name + " " : ""));
  }
  if (parsed.command == nullptr) throw BadUsage("no command was given", "bottega --help");
  parsed.arguments = ArgumentsOf(*app.get_subcommand(parsed.command->name), *parsed.command);
  return parsed;
}

}  // namespace bottega::cli
