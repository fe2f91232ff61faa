// The contract of bottega.harness/1, as far as it can be checked without the agent.
#pragma once

#include "core/kit/fixture.hpp"

namespace bottega::kit {

/// The checks of probe() and begin().
std::vector<Check> LaunchChecks();
/// The checks of read_line() and finish().
std::vector<Check> SessionChecks();

/// What an implementer is started with.
sdk::LaunchRequest LaunchRequestFor(const Fixture& fixture);

/// Skips the check when the plugin needs its agent, or a profile that the author did not give.
HarnessSession BeginOrSkip(const Fixture& fixture, const sdk::LaunchRequest& request);

/// Reads a line and drops its events.
void Feed(HarnessSession& session, std::string_view line);

/// Finishes a session, and demands what holds for every result.
sdk::Result SoundResultOf(HarnessSession& session, const sdk::Exit& exit);

}  // namespace bottega::kit
