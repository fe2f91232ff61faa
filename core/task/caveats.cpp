#include "core/task/caveats.hpp"

#include <fmt/core.h>

#include "core/task/approval.hpp"

namespace bottega::task {

std::vector<Caveat> CaveatsOn(const State& state, const Document& document,
                              const std::string& tree) {
  std::vector<Caveat> caveats;
  if (const auto stop = state.stop())
    caveats.push_back({fmt::format("Stopped: {}.", stop->reason), stop->detail});
  if (state.waiver) caveats.push_back({"Tests waived:", *state.waiver});
  if (!IsPlanIntact(state, document))
    caveats.push_back({"The plan was edited after its approval."});
  const Run* review = state.LastRunOf(role::kReviewer);
  if (review == nullptr) {
    caveats.push_back({"This work was not reviewed."});
  } else if (review->tree != tree) {
    caveats.push_back({fmt::format("This commit's tree (`{}`) is not the reviewed one (`{}`).",
                                   git::Abbreviated(tree), git::Abbreviated(review->tree))});
  }
  return caveats;
}

}  // namespace bottega::task
