// What the plugin and its bridge agree on.
//
// A harness cannot write to its agent, and the Agent Client Protocol is a dialogue. So bottega
// starts
//   acp-bridge ORDERS PROGRAM ARGUMENT...
// with the prompt on stdin. The bridge starts the agent, and prints each of the agent's lines as it
// is. Its own lines are objects with one of the keys below.
#pragma once

#include <bottega/harness.hpp>
#include <bottega/json_lines.hpp>

namespace bottega::acp {

inline constexpr const char* kSent = "bridge_sent";        ///< A message to the agent.
inline constexpr const char* kRefused = "bridge_refused";  ///< A tool call, in words.
inline constexpr const char* kFailed = "bridge_failed";    ///< Why it cannot go on.
inline constexpr const char* kDone = "bridge_done";        ///< It has nothing more to ask.

/// As a model or an effort: whichever the agent chooses.
inline constexpr const char* kDefault = "default";

struct Orders {
  /// To choose among the session's options. Empty to leave them as they are.
  std::string model;
  std::string effort;
  sdk::Permissions permissions;
  sdk::Strings instruction_files;  ///< The first that the project has goes with the prompt.
  bool refusal_ends_turn = false;  ///< The agent then has to be told to go on.
};
BOOST_DESCRIBE_STRUCT(Orders, (),
                      (model, effort, permissions, instruction_files, refusal_ends_turn))

/// A tool call's command if it has one, else its title.
inline std::string WordsFor(sdk::JsonView call) {
  const std::string_view command = call["rawInput"]["command"].text();
  return std::string(command.empty() ? call["title"].text() : command);
}

}  // namespace bottega::acp
