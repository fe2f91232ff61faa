#include "core/engine/frontier.hpp"

#include <algorithm>
#include <set>

namespace bottega::engine {

std::vector<std::string> Frontier(const std::vector<Candidate>& candidates, int width,
                                  std::int64_t now) {
  auto room = width - std::ranges::count(candidates, true, &Candidate::is_running);
  std::set<std::string> taken_lanes;
  std::vector<std::string> starting;
  for (const bool holders : {true, false}) {
    for (const Candidate& candidate : candidates) {
      if (candidate.holds_lane != holders) continue;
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
