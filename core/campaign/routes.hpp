// Compiles a route of the manifest into an engine route. Each manifest step becomes an engine step
// of the same name, followed where needed by extra steps named "<step>/<part>".
#pragma once

#include "core/campaign/manifest.hpp"
#include "core/node/routes.hpp"

namespace bottega::campaign {

inline constexpr const char* kFanOut = "fan-out";

/// The names in profiles/routes/integration.json that the code needs.
inline constexpr const char* kFinalReviewStep = "requirements";
inline constexpr const char* kFinalReviewer = "review";
inline constexpr const char* kMendAction = "mend";

/// The engine's name for an entry of `verify`. Checks from core/proof use their names there.
std::string FloorFor(const std::string& entry);

struct Shape {
  RouteKind route = RouteKind::kLeaf;
  bool splits_by_ruling = false;
  bool has_tests = true;
  /// The route in profiles/routes/ that performs the last step's action. May be empty.
  engine::Route tail;
};

engine::Route Compile(const Manifest& manifest, Shape shape);

}  // namespace bottega::campaign
