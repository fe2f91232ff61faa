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

}  // namespace bottega
