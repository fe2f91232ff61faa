// Turns one of the manifest's routes into the engine's. A step of the manifest becomes one of the
// same name and, where it needs more, parts that are named "<step>/<part>".
#pragma once

#include "core/campaign/manifest.hpp"
#include "core/node/routes.hpp"

namespace bottega::campaign {

inline constexpr const char* kFanOut = "fan-out";
inline constexpr const char* kAttemptsExhausted = "attempts-exhausted";

/// The names in profiles/routes/integration.json that the code needs.
inline constexpr const char* kFinalReviewStep = "requirements";
inline constexpr const char* kFinalReviewer = "review";
inline constexpr const char* kMendAction = "mend";

/// The engine's name for an entry of `verify`. Those of core/proof keep theirs.
std::string FloorFor(const std::string& entry);

struct Shape {
  RouteKind route = RouteKind::kLeaf;
  bool splits_by_ruling = false;
  bool has_tests = true;
  /// What the last step's action does: one of profiles/routes/. Empty if there is nothing to do.
  engine::Route tail;
};

engine::Route Compile(const Manifest& manifest, Shape shape);

}  // namespace bottega::campaign
