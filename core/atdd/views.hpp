// A story as JSON: the files in its spec folder, and `atdd status`.
#pragma once

#include <boost/json/object.hpp>

#include "core/atdd/state.hpp"

namespace bottega::atdd {

inline constexpr const char* kIssuesFile = "issues.json";

boost::json::object IssuesView(const Filed& filed);
/// The issues that an issues.json names, with their ids alone; nothing if there is no such file.
std::optional<Filed> ReadIssuesFile(const fs::path& file);

boost::json::object ScenarioView(const ScenarioState& scenario);
boost::json::object RunStateView(const std::string& slug, const State& state);

/// kApproval waits for a person to approve the spec; kFinalPr, to merge the final pull request.
BOOST_DEFINE_ENUM_CLASS(Stage, kCapture, kSpec, kApproval, kSync, kExecute, kFinalPr, kDone,
                        kRemoved)

Stage StageOf(const State& state, const fs::path& spec_dir, const fs::path& profiles);
boost::json::object StatusView(const std::string& slug, const State& state,
                               const fs::path& spec_dir, Stage stage);

}  // namespace bottega::atdd
