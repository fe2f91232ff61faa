#pragma once

#include "core/node/progress.hpp"

namespace bottega {

/// What a person gives with --accept and --reason.
struct AcceptanceAsked {
  Strings names;
  std::string reason;
};

/// The event for --accept, or nothing if no name was given. Refuses a name that no finding has.
std::optional<Accepted> AcceptanceOf(const AcceptanceAsked& asked, const Progress& progress,
                                     const git::Repository& repository);

}  // namespace bottega
