#pragma once

#include "core/task/document.hpp"
#include "core/task/state.hpp"

namespace bottega::task {

struct Caveat {
  std::string lead;    ///< bottega's own words.
  std::string detail;  ///< Someone else's.
};

/// What a reader has to know before trusting the verdicts on `tree`.
std::vector<Caveat> CaveatsOn(const State& state, const Document& document,
                              const std::string& tree);

}  // namespace bottega::task
