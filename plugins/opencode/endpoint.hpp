#pragma once

#include <bottega/harness.hpp>
#include <bottega/json.hpp>

namespace bottega::opencode {

/// An API whose address a profile can set.
struct Endpoint {
  const char* provider;
  const char* url_variable;
  const char* key_variable;
  const char* effort_option;
};

/// Nothing when the profile leaves the address to the user's own setup.
std::optional<Endpoint> EndpointOf(const sdk::Profile& profile);

/// A provider for opencode's configuration. Being new, it has none of the user's keys or headers.
boost::json::object ProviderFor(const Endpoint& endpoint, const sdk::Profile& profile);

}  // namespace bottega::opencode
