// What a floor is given, and what it answers.
#pragma once

#include <functional>

#include "core/config/settings.hpp"
#include "core/dispatch/site.hpp"
#include "core/engine/history.hpp"

namespace bottega::proof {

using engine::Answer;
using engine::Proof;

/// Work that is to be proved, and all that proving it needs.
struct Trial {
  JobSite site;  ///< It names the base.
  Workspace& workspace;
  Settings settings;
  fs::path log_dir;
  std::vector<Proof> history;
  std::function<void(const Proof&)> record;  ///< Takes a try on the base.
  std::string delivered;                     ///< The commit in its pull request, if it has one.
  Strings unseen_conflicts;                  ///< Of a merge that no agent has worked on yet.
  std::string way_past_red_base;             ///< For a warning, if the process has one.
};

/// The node adds the floor's name and the subject to these.
inline Proof Passed(const std::string& detail, const std::string& label = "passed") {
  return {.answer = Answer::kPass, .label = label, .detail = detail};
}

inline Proof Refusal(const std::string& label, const std::string& detail) {
  return {.answer = Answer::kRefuse, .label = label, .detail = detail};
}

}  // namespace bottega::proof
