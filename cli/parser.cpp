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

std::string AdviceOnStrays(const CLI::App& app, const Command* command) {
  if (LacksQuotes(app)) return "put quotes around text with spaces; see: ";
  Strings flags{"--help", "--verbose", "--version"};
  for (const Parameter& parameter :
       command != nullptr ? command->parameters : std::vector<Parameter>{}) {
    if (!parameter.is_positional()) flags.push_back(parameter.name);
  }
  for (const std::string& stray : app.remaining(true)) {
    const std::string flag = stray.substr(0, stray.find('='));
    if (!flag.starts_with("--")) continue;
    const std::string nearest = Nearest(flag, flags);
    if (IsSlipFor(flag, nearest)) return fmt::format("did you mean {}? See: ", nearest);
  }
  return {};
}

/// The command that the line names, or else the group; both may be missing.
struct Named {
  const Command* command = nullptr;
  std::string group;

  /// "bottega plugin list --help"
  std::string Help() const {
    const std::string name = command != nullptr ? command->name : group;
    return fmt::format("bottega {}--help", name.empty() ? "" : name + " ");
  }
};

/// Refuses a command that does not exist.
Named NamedIn(Strings words) {
  std::erase_if(words, [](const std::string& word) { return word.starts_with('-'); });
  Named named;
  if (!words.empty() && Groups().contains(words.front())) named.group = words.front();
  const std::size_t depth = named.group.empty() ? 1 : 2;
  if (words.size() < depth) return named;
  words.resize(depth);
  const std::string name = Join(words, " ");
  const auto found = std::ranges::find(Commands(), name, &Command::name);
  if (found != Commands().end()) return {&*found, named.group};
  Strings names;
  for (const Command& command : Commands()) names.push_back(command.name);
  for (const auto& [group, summary] : Groups()) names.push_back(group);
  // "verify" is more likely "plugin verify" than anything that is spelled like it.
  const auto grouped = std::ranges::find_if(
      names, [&](const std::string& one) { return one.ends_with(" " + name); });
  const std::string meant = grouped != names.end() ? *grouped : Nearest(name, names);
  throw BadUsage(fmt::format("\"{}\" is not a command", Clipped(name, 80)),
                 fmt::format("did you mean `bottega {}`? All are in: {}", meant, named.Help()));
}

/// Only the named command gets its parameters, which keeps the start quick. Gives its parser.
const CLI::App* AddCommands(CLI::App& app, const Command* named) {
  std::map<std::string, CLI::App*> parents{{"", &app}};
  const CLI::App* chosen = nullptr;
  for (const Command& command : Commands()) {
    const Strings words = Split(command.name, ' ');
    const std::string group = words.size() > 1 ? words.front() : "";
    if (!parents.contains(group))
      parents[group] = app.add_subcommand(group, Groups().at(group))
                           ->footer("Example:\n  " + command.example)
                           ->group(command.heading);
    CLI::App* subcommand = parents.at(group)->add_subcommand(words.back(), command.summary);
    subcommand->group(group.empty() ? command.heading : "Commands");
    if (&command != named) continue;
    subcommand->footer("Example:\n  " + command.example);
    for (const Parameter& parameter : command.parameters) AddParameter(*subcommand, parameter);
    chosen = subcommand;
  }
  return chosen;
}

}  // namespace

ParsedCommand Parse(Strings words) {
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const Named named = NamedIn(words);
  ParsedCommand parsed{.command = named.command};
  CLI::App app(std::string(kSummary) + ".", "bottega");
  app.set_version_flag("--version", std::string("bottega ") + Version());
  app.add_flag("-v,--verbose", parsed.verbose, "Print the debug log");
  app.require_subcommand(0, 1)->fallthrough()->footer("Example:\n  bottega demo\n  " +
                                                      Commands().front().example);
  const CLI::App* chosen = AddCommands(app, named.command);

  std::ranges::for_each(words, Shield);
  std::ranges::reverse(words);  // CLI11 reads from the back.
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return {.text = app.help()};
  } catch (const CLI::CallForVersion& version) {
    return {.text = version.what()};
  } catch (const CLI::ParseError& error) {
    throw BadUsage(error.what(), AdviceOnStrays(app, named.command) + named.Help());
  }
  if (chosen == nullptr) throw BadUsage("no command was given", named.Help());
  parsed.arguments = ArgumentsOf(*chosen, *named.command);
  return parsed;
}

}  // namespace bottega::cli
