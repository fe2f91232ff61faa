#include "core/engine/frontier.hpp"

#include <algorithm>
#include <set>

namespace bottega::engine {
namespace {

bool IsBackedUp(const std::vector<Candidate>& candidates, std::int64_t width, std::int64_t now) {
  constexpr std::int64_t kMostWaiting = 64;
  std::int64_t for_lane = 0;
  std::int64_t waiting = 0;
  for (const Candidate& candidate : candidates) {
    const bool needs_lane = !candidate.lane.empty() && !candidate.holds_lane;
    if (needs_lane) ++for_lane;
    if (needs_lane || candidate.not_before > now) ++waiting;
  }
  return for_lane >= 2 * width || waiting >= std::max(2 * width, kMostWaiting);
}

}  // namespace

std::vector<std::string> Frontier(const std::vector<Candidate>& candidates, int width,
                                  std::int64_t now) {
  auto room = width - std::ranges::count(candidates, true, &Candidate::is_running);
  const bool is_backed_up = IsBackedUp(candidates, width, now);
  std::set<std::string> taken_lanes;
  std::vector<std::string> starting;
  for (const bool holders : {true, false}) {
    for (const Candidate& candidate : candidates) {
      if (candidate.holds_lane != holders || (is_backed_up && !candidate.has_begun)) continue;
      const bool is_lane_free = candidate.lane.empty() || !taken_lanes.contains(candidate.lane);
      const bool starts =
          !candidate.is_running && candidate.not_before <= now && room > 0 && is_lane_free;
      if (starts || holders) taken_lanes.insert(candidate.lane);
      if (!starts) continue;
      starting.push_back(candidate.id);
      --room;
    }
  }
  return starting;
}

}  // namespace bottega::engine
