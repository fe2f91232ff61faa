#pragma once

#include "core/node/progress.hpp"

namespace bottega {

/// What a person gives with --accept and --reason.
struct AcceptanceAsked {
  Strings names;
  std::string reason;
};

/// Nothing when no name was given. Refuses a name that no finding has.
std::optional<Accepted> AcceptanceOf(const AcceptanceAsked& asked, const Progress& progress,
                                     const git::Repository& repository);

/// "--accept NAME... --reason '...'" for the findings that are open. Empty when none is.
std::string AcceptOptions(const std::vector<engine::Finding>& findings);

}  // namespace bottega
