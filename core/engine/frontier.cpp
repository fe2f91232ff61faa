#include "core/engine/frontier.hpp"

#include <algorithm>
#include <set>

namespace bottega::engine {

std::vector<std::string> Frontier(std::vector<Candidate> candidates, int width, std::int64_t now) {
  std::ranges::stable_partition(candidates, &Candidate::holds_lane);
  auto room = width - std::ranges::count(candidates, true, &Candidate::is_running);
  std::set<std::string> taken_lanes;
  std::vector<std::string> starting;
  for (const Candidate& candidate : candidates) {
    const bool is_due = !candidate.is_running && candidate.not_before <= now && room > 0;
    if (candidate.holds_lane) taken_lanes.insert(candidate.lane);
    if (!is_due) continue;
    const bool needs_lane = !candidate.lane.empty() && !candidate.holds_lane;
    if (needs_lane && !taken_lanes.insert(candidate.lane).second) continue;
    starting.push_back(candidate.id);
    --room;
  }
  return starting;
}

}  // namespace bottega::engine
