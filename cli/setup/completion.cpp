#include "cli/setup/completion.hpp"

#include <fmt/core.h>

#include "cli/handlers.hpp"
#include "cli/input.hpp"
#include "core/overview/named_work.hpp"
#include "core/task/catalog.hpp"

namespace bottega::cli {
namespace {

BOOST_DEFINE_ENUM_CLASS(Shell, kBash, kZsh, kFish)

/// Each word, with its description.
using Candidates = std::map<std::string, std::string>;

Candidates CommandsBelow(const std::string& group) {
  Candidates candidates = group.empty() ? Groups() : Candidates{};
  for (const Command& command : Commands()) {
    const Strings words = Split(command.name, ' ');
    if ((words.size() > 1 ? words.front() : "") == group)
      candidates[words.back()] = command.summary;
  }
  return candidates;
}

Candidates FlagsOf(const Command* command) {
  Candidates flags{{"--help", "Print the help"}, {"--verbose", "Print the debug log"}};
  if (command == nullptr) {
    flags["--version"] = "Print the version";
    return flags;
  }
  for (const Parameter& parameter : command->parameters) {
    if (!parameter.is_positional()) flags[parameter.name] = parameter.help;
  }
  return flags;
}

Candidates NamesFor(Invocation& call, Offer offer) {
  Candidates names;
  const auto offers = [&](Offer kind) { return offer == kind || offer == Offer::kSubjects; };
  if (offers(Offer::kTasks)) {
    for (const task::Summary& task : task::Catalog(call.context(), call.repository()).List())
      names[task.id] = fmt::format("{}: {}", sdk::NameOf(task.phase), task.title);
  }
  const overview::KnownWork works(call.context(), call.repository());
  if (offers(Offer::kStories)) {
    for (const overview::NamedWork& story : works.Stories()) names[story.id] = "story";
  }
  if (offers(Offer::kNodes)) {
    for (const overview::NamedWork& node : works.Nodes()) names[node.id] = "campaign node";
  }
  return names;
}

/// The parameter whose value comes after `given`, if any. A flag's comes first.
const Parameter* ParameterAfter(const Command& command, const Strings& given) {
  const auto& parameters = command.parameters;
  const Parameter* awaiting = nullptr;
  int positionals = 0;
  for (const std::string& word : given) {
    if (std::exchange(awaiting, nullptr) != nullptr) continue;
    if (!word.starts_with('-')) ++positionals;
    const auto flag = std::ranges::find(parameters, word, &Parameter::name);
    if (flag != parameters.end() && !flag->is_positional() && flag->arity != Arity::kFlag)
      awaiting = &*flag;
  }
  if (awaiting != nullptr) return awaiting;
  for (const Parameter& parameter : parameters) {
    if (parameter.is_positional() && positionals-- == 0) return &parameter;
  }
  return nullptr;
}

/// Nothing for a file's name.
std::optional<Candidates> CandidatesAfter(Invocation& call, Strings words, bool wants_flag) {
  while (!words.empty() && (words.front().starts_with('-') || words.front() == "help"))
    words.erase(words.begin());
  const std::string group = !words.empty() && Groups().contains(words.front()) ? words.front() : "";
  const std::ptrdiff_t depth = group.empty() ? 1 : 2;
  if (std::ssize(words) < depth) return wants_flag ? FlagsOf(nullptr) : CommandsBelow(group);
  const auto command = std::ranges::find(
      Commands(), Join({words.begin(), words.begin() + depth}, " "), &Command::name);
  if (command == Commands().end()) return Candidates{};
  const Parameter* parameter = ParameterAfter(*command, {words.begin() + depth, words.end()});
  if (parameter == nullptr || (wants_flag && parameter->is_positional())) return FlagsOf(&*command);
  if (parameter->offer == Offer::kFiles || Has(Strings{"FILE", "DIR"}, parameter->placeholder))
    return std::nullopt;
  if (parameter->offer != Offer::kNothing) return NamesFor(call, parameter->offer);
  Candidates choices;
  for (const std::string& choice : parameter->choices) choices[choice] = "";
  return choices;
}

/// Those that start with it. A task's id starts with its date, so failing that, any part will do.
Candidates Matching(Candidates all, const std::string& typed) {
  Candidates starting = all;
  std::erase_if(starting, [&](const auto& one) { return !one.first.starts_with(typed); });
  if (!starting.empty()) return starting;
  std::erase_if(all, [&](const auto& one) { return !Contains(one.first, typed); });
  return all;
}

}  // namespace

void Complete(Invocation& call, Strings words) {
  if (words.empty()) return;
  const std::string typed = words.back();
  words.pop_back();
  const auto candidates = CandidatesAfter(call, std::move(words), typed.starts_with('-'));
  if (!candidates) return call.console().Line(":files");
  for (const auto& [word, description] : Matching(*candidates, typed))
    call.console().Line(description.empty() ? word : word + "\t" + OneLine(description));
}

int Completions(Invocation& call) {
  const std::string shell = sdk::NameOf(*Choice<Shell>(call.arguments(), "shell"));
  call.console().Raw(ReadText(ProfilesDirectory() / "completions" / ("bottega." + shell)));
  return kExitDone;
}

}  // namespace bottega::cli
