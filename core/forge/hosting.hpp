// Which plugin serves a repository, and how its remotes look to that plugin.
#pragma once

#include <bottega/service.hpp>

#include "core/git/repository.hpp"
#include "core/host/context.hpp"

namespace bottega {

struct Hosting {
  const Plugin* plugin = nullptr;
  sdk::Remote base;
  sdk::Remote head;  ///< Differs from `base` for a fork.
};

/// The plugin `named`, or with an empty name the one that the base remote's host calls for.
Hosting FindHosting(Context& context, const git::Repository& repository, const std::string& named);

/// For the repository at `path` ("owner/name"; empty for the same one) of the forge that the plugin
/// `kind` serves. `own` is this repository's, whose plugin and host are kept if they are that
/// forge.
Hosting HostingOf(Context& context, const git::Repository& repository, Hosting own,
                  const std::string& kind, const std::string& path);

}  // namespace bottega
