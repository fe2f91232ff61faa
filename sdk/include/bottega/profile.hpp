// What most harness plugins do with a profile.
#pragma once

#include <cstdlib>
#include <fstream>
#include <sstream>

#include <bottega/plugin.hpp>

namespace bottega::sdk {

/// A profile's `options` as a described struct.
template <class Options>
Options OptionsOf(const Profile& profile) {
  return Decode<Options>(profile.options.text);
}

/// Runs `program --version` and gives the number that it prints.
inline std::string VersionOf(const Host& host, const std::string& program, const Variables& env,
                             const std::string& install_hint) {
  RunResult answer;
  try {
    answer = host.Run({.argv = {program, "--version"}, .env = env});
  } catch (const Error& error) {
    throw Error(error.status(), error.what(), install_hint);
  }
  if (answer.exit_code != 0) {
    const std::string complaint = answer.err.substr(0, answer.err.find('\n'));
    throw Error(BOTTEGA_UNAVAILABLE, program + " --version failed: " + complaint, install_hint);
  }
  const std::size_t start = std::min(answer.out.find_first_of("0123456789"), answer.out.size());
  return answer.out.substr(start, answer.out.find_first_of(" \r\n", start) - start);
}

/// A relative path is taken to be in the worktree, which a probe does not have.
inline bool IsInWorktree(const std::string& program) {
  return program.find('/') != std::string::npos && !program.starts_with('/');
}

/// For a program that might do anything when run: it is only looked for.
inline void RequireProgram(const Host& host, const std::string& program, const Variables& env,
                           const std::string& hint) {
  if (IsInWorktree(program)) return;
  const RunRequest look{.argv = {"/bin/sh", "-c", R"(command -v -- "$1")", "sh", program},
                        .env = env};
  if (host.Run(look).exit_code != 0)
    throw Error(BOTTEGA_UNAVAILABLE, program + " is not a program on this machine", hint);
}

/// The value that the agent would see: the profile's, else the inherited one, else empty.
inline std::string VariableOf(const Profile& profile, const std::string& name) {
  if (profile.env.contains(name)) return profile.env.at(name);
  const char* inherited = std::getenv(name.c_str());
  return inherited == nullptr ? "" : inherited;
}

/// The directory that `variable` names, or else `under_home`, with a slash at its end.
inline std::string DirectoryOf(const Profile& profile, const std::string& variable,
                               const std::string& under_home) {
  const std::string named = VariableOf(profile, variable);
  return (named.empty() ? VariableOf(profile, "HOME") + "/" + under_home : named) + "/";
}

/// Where a program of that name keeps its own files, by custom: for a launch's `state`, when
/// nothing more is known. None ends in a slash, so the host makes none that is missing.
inline Strings UsualStateOf(const Profile& profile, const std::string& program) {
  const std::string name = program.substr(program.rfind('/') + 1);
  return {VariableOf(profile, "HOME") + "/." + name,
          DirectoryOf(profile, "XDG_CONFIG_HOME", ".config") + name,
          DirectoryOf(profile, "XDG_DATA_HOME", ".local/share") + name,
          DirectoryOf(profile, "XDG_STATE_HOME", ".local/state") + name};
}

/// For a look at the agent's own configuration. Empty when the file cannot be read.
inline std::string FileText(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path).rdbuf();
  return content.str();
}

/// The JSON in a file of the agent's configuration, which may have a byte-order mark. Null when the
/// file cannot be read or parsed.
inline json::value FileJson(const std::string& path) {
  const std::string text = FileText(path);
  boost::system::error_code error;
  return json::parse(WithoutByteOrderMark(text), error, {}, LenientParsing());
}

}  // namespace bottega::sdk
