// Keeps keys and tokens out of the environment of the commands that an agent runs.
#pragma once

#include <unistd.h>

#include <algorithm>

#include <bottega/profile.hpp>
#include <bottega/shell.hpp>

namespace bottega::sdk {

/// All that the harness inherits, and what the profile sets.
inline Variables VariablesOf(const Profile& profile) {
  Variables variables = profile.env;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos)
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

/// `keys`, and each other variable that has the value of one, such as the MY_KEY of a profile's
/// "${MY_KEY}".
inline Strings WithTheirCopies(const Profile& profile, const Strings& keys) {
  // A local server's stand-in for a key, such as "ollama", may be any other variable's value too.
  constexpr std::size_t kShortestKey = 16;
  Strings values;
  for (const std::string& name : keys) values.push_back(VariableOf(profile, name));
  Strings names = keys;
  for (const auto& [name, value] : VariablesOf(profile)) {
    const bool is_key = value.size() >= kShortestKey && std::ranges::count(values, value) > 0;
    if (is_key && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

/// The user's start-up files could export a key or a forge token again.
inline void SkipStartupFiles(const LaunchRequest& request, Launch& launch) {
  launch.env["SHLVL"] = "1";  // A top-level `bash -c` may read ~/.bashrc.
  launch.env["ZDOTDIR"] = request.private_dir;
  launch.unset_env.emplace_back("BASH_ENV");
}

/// For an agent that runs its commands in bash, and sets the variable `marker` for them. Until it
/// is set, `keys` stay: a launcher or a shim that is a bash script has to pass them on.
inline void UnsetInBash(Strings keys, const std::string& marker, const LaunchRequest& request,
                        Launch& launch) {
  keys.emplace_back("BASH_ENV");  // So that a script keeps a key that the agent gives it.
  launch.unset_env.push_back(marker);
  launch.files["hide-keys.sh"] = "[ -z \"${" + marker + "-}\" ] || unset " + ShellLine(keys) + "\n";
  launch.env["BASH_ENV"] = request.private_dir + "/hide-keys.sh";
}

}  // namespace bottega::sdk
