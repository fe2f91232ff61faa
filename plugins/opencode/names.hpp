#pragma once

#include <string>

namespace bottega::opencode {

inline constexpr const char* kSignInHint = "sign in with: opencode auth login";

/// The effort that asks for no variant of the model. It is the only one that some models have.
inline constexpr const char* kDefaultEffort = "default";

/// Of the agent, and of any provider, that bottega adds to the user's configuration.
inline constexpr const char* kOwnName = "bottega";

/// "openrouter/openai/gpt-6" is the model "openai/gpt-6" of the provider "openrouter".
struct ModelName {
  explicit ModelName(const std::string& name) : id(name) {
    const std::size_t slash = name.find('/');
    if (slash == std::string::npos) return;
    provider = name.substr(0, slash);
    id = name.substr(slash + 1);
  }

  std::string provider;  ///< Empty when the name has none.
  std::string id;
};

}  // namespace bottega::opencode
