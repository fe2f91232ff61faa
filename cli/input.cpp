#include "cli/input.hpp"

#include <unistd.h>

#include <fmt/format.h>

#include "core/process/child.hpp"

namespace bottega::cli {

std::string ReadGivenFile(const Arguments& arguments, const std::string& flag, std::size_t limit) {
  const std::string name = arguments.Text(flag);
  if (name == "-") return ReadSavedText(Descriptor::StandardInput(), "the text on stdin", limit);
  if (!fs::exists(name) || fs::is_directory(name)) {
    throw BadUsage("there is no file " + name, "give " + flag + " a file, or - for stdin");
  }
  return ReadSavedText(name, limit);
}

std::string AskForAnswers(Console& console) {
  console.Progress(
      "Answer here, and end with an empty line. With no answer, bottega stops for now.");
  std::string answers;
  for (auto line = console.Ask("> "); line && !Trim(*line).empty(); line = console.Ask("> ")) {
    answers += *line + "\n";
  }
  return answers;
}

bool AskYesOrNo(Console& console, const std::string& question) {
  const std::string reply = Lowercase(Trim(console.Ask(question + " [y/N] ").value_or("")));
  return reply == "y" || reply == "yes";
}

void EditByHand(const fs::path& file) {
  Child({.program = "/bin/sh",
         .argv = {"sh", "-c", R"(eval "${VISUAL:-${EDITOR:-vi}}" '"$1"')", "sh", file},
         .environment = CurrentEnvironment(),
         .descriptors = {STDIN_FILENO, STDERR_FILENO, STDERR_FILENO}})
      .Wait();
}

namespace {

SettingsConsent ConsentToNewSettings(Invocation& call) {
  return [&call](const std::string& difference) {
    const bool is_given = call.arguments().Has("--new-settings");
    if (!is_given && !Console::CanAsk()) return false;
    call.console().Progress(difference);
    return is_given || AskYesOrNo(call.console(), "Take them, and prove the work again?");
  };
}

}  // namespace

Policy PolicyFrom(Invocation& call) {
  const Arguments& arguments = call.arguments();
  return {.jobs = arguments.Count("--jobs", kMostJobs).value_or(1),
          .budget_usd = arguments.Amount("--budget"),
          .max_open = arguments.Count("--max-open", INT_MAX),
          .watches = arguments.Has("--watch"),
          .takes_new_settings = ConsentToNewSettings(call)};
}

AcceptanceAsked AcceptanceFrom(const Arguments& arguments) {
  AcceptanceAsked asked{arguments.List("--accept"), OneLine(arguments.Text("--reason"))};
  if (asked.names.empty() == asked.reason.empty()) return asked;
  throw BadUsage("--accept and --reason go together",
                 "--accept tests/test_prices.py --reason 'the discount grows'");
}

void RefuseFlags(const Arguments& arguments, const Strings& flags, const std::string& why) {
  for (const std::string& flag : flags) {
    if (arguments.Has(flag))
      throw BadUsage(fmt::format("{} {}", flag.starts_with('-') ? flag : "a " + flag, why),
                     "leave it out");
  }
}

}  // namespace bottega::cli
