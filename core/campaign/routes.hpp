// Turns one of the manifest's routes into the engine's. A step of the manifest becomes one of the
// same name and, where it needs more, parts that are named "<step>/<part>".
#pragma once

#include "core/campaign/manifest.hpp"
#include "core/engine/route.hpp"

namespace bottega::campaign {

/// The signal of an agent that wants its piece split, and the part that this leads to.
inline constexpr const char* kCompound = "compound";
inline constexpr const char* kFanOut = "fan-out";
inline constexpr const char* kBlocked = "blocked";
inline constexpr const char* kAttemptsExhausted = "attempts-exhausted";

/// The manifest's step to which an engine's step belongs.
std::string StepOf(const std::string& engine_step);
/// Empty for the step itself.
std::string PartOf(const std::string& engine_step);

struct Shape {
  RouteKind route = RouteKind::kLeaf;
  bool splits_by_ruling = false;
  bool has_tests = true;
  /// What the last step's action does: one of profiles/routes/. Empty if there is nothing to do.
  engine::Route tail;
};

engine::Route Compile(const Manifest& manifest, Shape shape);

}  // namespace bottega::campaign
