// Where a remote's API is, and which token may go there.
#pragma once

#include "rest/curl_transport.hpp"

namespace bottega::gitea {

/// Refuses a host that neither the user's configuration nor the environment ties a token to.
rest::Endpoint EndpointFor(const sdk::Remote& remote);

/// What comes before "OWNER/NAME" in the path: where the forge is served, as in "git/".
std::string SitePrefix(const sdk::Remote& remote);

}  // namespace bottega::gitea
