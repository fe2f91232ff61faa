#pragma once

#include "core/task/document.hpp"
#include "core/task/state.hpp"

namespace bottega::task {

struct CommitText {
  std::string subject;  ///< Also the pull request's title.
  std::string why;
};

/// The planner's proposal, or else what the request and the plan give. A title that the person gave
/// is the subject in any case.
CommitText CommitTextOf(const Created& created, const Document& document);

}  // namespace bottega::task
