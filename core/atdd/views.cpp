#include "core/atdd/views.hpp"

#include <charconv>

#include "core/atdd/spec.hpp"
#include "core/landing/route.hpp"
#include "core/system/json_file.hpp"

namespace bottega::atdd {
namespace {

constexpr int kViewVersion = 1;

/// The id as a JSON number if it is numeric, and otherwise as a string.
json::value IdValue(const std::string& id) {
  std::int64_t number = 0;
  std::from_chars(id.data(), id.data() + id.size(), number);
  return std::to_string(number) == id ? json::value(number) : json::value(id);
}

IssueLink LinkAt(const json::value& holder, std::string_view key) {
  const json::value* id = holder.is_object() ? holder.get_object().if_contains(key) : nullptr;
  if (id != nullptr && id->is_string()) return {std::string(id->get_string())};
  return {id != nullptr && id->is_int64() ? std::to_string(id->get_int64()) : ""};
}

json::value TextOrNull(const std::string& text) {
  return text.empty() ? json::value() : json::value(text);
}

}  // namespace

json::object ScenarioView(const ScenarioState& scenario) {
  const auto spent = [&](const char* budget) { return scenario.position.Try(budget) - 1; };
  const auto& parked = scenario.position.parked;
  return {{"issue", IdValue(scenario.filed.issue.id)},
          {"branch", TextOrNull(scenario.branch)},
          {"phase", scenario.phase()},
          {"pr", scenario.pull ? json::value(scenario.pull->number) : json::value()},
          {"status", scenario.status()},
          {"reason", TextOrNull(parked ? parked->stop.detail : "")},
          {"attempts", json::object{{kRedAttempts, spent(kRedAttempts)},
                                    {kGreenAttempts, spent(kGreenAttempts)},
                                    {landing::kFixes, spent(landing::kFixes)}}},
          {"updated_at", scenario.updated_at}};
}

json::object IssuesView(const Filed& filed) {
  json::object scenarios;
  for (const FiledScenario& scenario : filed.scenarios) {
    scenarios[scenario.slug] = {{"issue", IdValue(scenario.issue.id)},
                                {"feature", scenario.feature},
                                {"level", scenario.level},
                                {"rule", TextOrNull(scenario.rule)}};
  }
  return {{kVersionKey, kViewVersion},
          {"parent", IdValue(filed.parent.id)},
          {"us", IdValue(filed.us.id)},
          {"integration_branch", filed.integration_branch},
          {"scenarios", scenarios}};
}

std::optional<Filed> ReadIssuesFile(const fs::path& file) {
  if (!fs::exists(file)) return std::nullopt;
  const json::value value = ParseFile(file);
  if (!value.is_object()) throw WrongValueError(file, "it must be an object");
  RequireKnownVersion(value, kViewVersion, file);
  Filed filed{.parent = LinkAt(value, "parent"), .us = LinkAt(value, "us")};
  const json::value* scenarios = value.get_object().if_contains("scenarios");
  if (scenarios == nullptr || !scenarios->is_object()) return filed;
  for (const auto& entry : scenarios->get_object()) {
    filed.scenarios.push_back({{.slug = std::string(entry.key())}, LinkAt(entry.value(), "issue")});
  }
  return filed;
}

json::object RunStateView(const std::string& slug, const State& state) {
  json::object scenarios;
  for (const ScenarioState* scenario : state.InOrder())
    scenarios[scenario->filed.slug] = ScenarioView(*scenario);
  return {{kVersionKey, kViewVersion},
          {"us_slug", slug},
          {"integration_branch", TextOrNull(state.filed ? state.filed->integration_branch : "")},
          {"updated_at", state.updated_at},
          {"scenarios", scenarios}};
}

Stage StageOf(const State& state, const fs::path& spec_dir, const fs::path& profiles) {
  if (state.is_removed) return Stage::kRemoved;
  if (state.final_pull && state.final_pull->is_merged) return Stage::kDone;
  if (!fs::exists(spec_dir / kContextFile) || state.redo.contains(kImpactMap))
    return Stage::kCapture;
  try {
    if (!state.redo.empty() || ReadFeatures(spec_dir).empty()) return Stage::kSpec;
    if (ReadSpec(spec_dir, profiles).sha256 != state.approved_sha256) return Stage::kApproval;
  } catch (const Error&) {
    return Stage::kApproval;  // An edit has broken the spec; `approve` will say how.
  }
  if (!state.filed || state.filed->spec_sha256 != state.approved_sha256) return Stage::kSync;
  return std::ranges::all_of(state.InOrder(), &ScenarioState::is_settled) ? Stage::kFinalPr
                                                                          : Stage::kExecute;
}

json::object StatusView(const std::string& slug, const State& state, const fs::path& spec_dir,
                        Stage stage) {
  json::object view = RunStateView(slug, state);
  view["stage"] = sdk::NameOf(stage);
  view["spec_dir"] = spec_dir.string();
  view["final_pr"] = state.final_pull ? json::value(state.final_pull->number) : json::value();
  view["final_pr_url"] = TextOrNull(state.final_pull ? state.final_pull->url : "");
  view["cost_usd"] = sdk::ToJson(state.total_cost_usd());
  return view;
}

}  // namespace bottega::atdd
