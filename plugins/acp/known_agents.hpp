// What the protocol leaves open, for the agents that bottega is tested with.
#pragma once

#include <bottega/harness.hpp>

#include "bridging.hpp"

namespace bottega::acp {

struct KnownAgent {
  std::string name;
  std::string package;  ///< On npm.
  std::string tested_version;
  std::string sign_in_hint;
  sdk::Strings efforts;
  /// Its own notices and errors come as the model's words do, behind "Info: " and "Error: ".
  bool speaks_as_model = false;
  /// Adds to argv, which so far holds the program.
  void (*prepare)(const sdk::LaunchRequest& request, Orders& orders, sdk::Launch& launch) = nullptr;
};

void PrepareGemini(const sdk::LaunchRequest& request, Orders& orders, sdk::Launch& launch);
void PrepareCopilot(const sdk::LaunchRequest& request, Orders& orders, sdk::Launch& launch);

/// `flag` ends in "=".
void AddUnlessDefault(const char* flag, const std::string& value, sdk::Launch& launch);

/// Null for an empty name. Refuses one that is unknown.
const KnownAgent* FindKnownAgent(const std::string& name);

}  // namespace bottega::acp
