#pragma once

#include <bottega/call.hpp>

#include "core/host/plugin.hpp"

namespace bottega {

/// Sends `request` through `call(payload, reply)` and reads the reply.
template <class Reply, class Request, class Call>
Reply Exchange(const Plugin& plugin, const Request& request, Call call) {
  const std::string payload = sdk::Encode(request);
  const std::string answer =
      plugin.Call([&](const bottega_reply* reply) { return call(sdk::TextOf(payload), reply); });
  try {
    return sdk::Decode<Reply>(answer);
  } catch (const sdk::JsonError& error) {
    throw plugin.BadReply(error);
  }
}

}  // namespace bottega
