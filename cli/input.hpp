// What a person gives a command: in a flag, in a file or at the terminal.
#pragma once

#include <bottega/json.hpp>

#include "cli/command.hpp"
#include "core/node/acceptance.hpp"

namespace bottega::cli {

/// The file that the flag names, or stdin for "-".
std::string ReadGivenFile(const Arguments& arguments, const std::string& flag, std::size_t limit);

/// The enumerator that the flag names, in any letter case.
template <class Enum>
std::optional<Enum> Choice(const Arguments& arguments, const std::string& flag) {
  if (!arguments.Has(flag)) return std::nullopt;
  std::optional<Enum> chosen;
  Strings names;
  boost::mp11::mp_for_each<boost::describe::describe_enumerators<Enum>>([&](auto enumerator) {
    names.push_back(sdk::NameOf(enumerator.value));
    if (names.back() == Lowercase(arguments.Text(flag))) chosen = enumerator.value;
  });
  if (chosen) return chosen;
  throw BadUsage(flag + " cannot be \"" + arguments.Text(flag) + '"',
                 "use one of: " + Join(names, ", "));
}

/// Reads lines up to an empty one. Empty when the person wants to stop and think.
std::string AskForAnswers(Console& console);
bool AskYesOrNo(Console& console, const std::string& question);

/// Opens `file` in $VISUAL or $EDITOR, and waits for the editor to exit.
void EditByHand(const fs::path& file);

/// The Policy that the flags ask for. Changed settings are accepted by --new-settings, or by a yes
/// at the terminal.
Policy PolicyFrom(Invocation& call);

/// Refuses --accept without --reason, and the reverse.
AcceptanceAsked AcceptanceFrom(const Arguments& arguments);

/// Refuses each of `flags` that was given, saying `why`.
void RefuseFlags(const Arguments& arguments, const Strings& flags, const std::string& why);

}  // namespace bottega::cli
