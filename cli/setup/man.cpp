#include <fmt/core.h>

#include "cli/handlers.hpp"
#include "core/config/template.hpp"

namespace bottega::cli {
namespace {

/// So that no character is read as a request, or set as one that a shell would not take.
std::string Roff(const std::string& text) {
  std::string escaped = ReplaceAll(text, "\\", "\\e");
  for (const auto& [plain, special] : {std::pair{"-", "\\-"}, {"'", "\\(aq"}, {"\"", "\\(dq"}})
    escaped = ReplaceAll(escaped, plain, special);
  return "\\&" + escaped;
}

std::string TermOf(const Parameter& parameter) {
  if (parameter.is_positional()) return fmt::format("\\fI{}\\fR", Roff(parameter.name));
  const std::string value =
      parameter.placeholder.empty() ? "" : fmt::format(" \\fI{}\\fR", Roff(parameter.placeholder));
  return fmt::format("\\fB{}\\fR{}", Roff(parameter.name), value);
}

std::string SectionOf(const Command& command) {
  std::string usage = "bottega " + command.name;
  std::string terms;
  for (const Parameter& parameter : command.parameters) {
    const bool is_required = parameter.arity == Arity::kRequired;
    if (parameter.is_positional())
      usage += is_required ? " " + parameter.name : " [" + parameter.name + "]";
    terms += fmt::format(".TP\n{}\n{}{}\n", TermOf(parameter), Roff(parameter.help),
                         is_required && !parameter.is_positional() ? " (required)" : "");
  }
  return fmt::format(".SS \"{}\"\n{}.\n{}.PP\nExample: \\fB{}\\fR\n", Roff(usage),
                     Roff(command.summary), terms, Roff(command.example));
}

}  // namespace

int Man(Invocation& call) {
  std::string commands;
  for (const Command& command : Commands()) commands += SectionOf(command);
  const fs::path file = ProfilesDirectory() / "templates/bottega.1";
  call.console().Raw(Template(ReadText(file), file.string())
                         .Fill({{"version", Version()},
                                {"summary", Roff(kSummary)},
                                {"commands", std::string(TrimEnd(commands))}}));
  return kExitDone;
}

}  // namespace bottega::cli
