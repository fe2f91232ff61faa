#pragma once

#include <memory>

#include "rest/transport.hpp"

namespace bottega::rest {

struct Endpoint {
  std::string root;  ///< The API's URL, with no slash at the end.
  std::string token;
  sdk::Variables headers;
};

/// HTTP through libcurl, which honours the proxy variables and SSL_CERT_FILE. The token is not sent
/// on when a redirect leads to another host.
std::unique_ptr<Transport> MakeCurlTransport(const sdk::Host& host, Endpoint endpoint);

}  // namespace bottega::rest
