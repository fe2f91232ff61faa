#include "core/campaign/manifest.hpp"

#include "core/system/json_file.hpp"

namespace bottega::campaign {

Verification ParseVerification(std::string_view entry) {
  const std::size_t colon = entry.find(':');
  if (colon == std::string_view::npos) return {std::string(Trim(entry))};
  return {std::string(Trim(entry.substr(0, colon))), std::string(Trim(entry.substr(colon + 1)))};
}

bool StepRule::Verifies(std::string_view predicate) const {
  return std::ranges::any_of(verify, [&](const std::string& entry) {
    return ParseVerification(entry).predicate == predicate;
  });
}

const Strings& Manifest::StepsOf(RouteKind route) const {
  if (route == RouteKind::kRoot) return routes.root;
  return route == RouteKind::kCompound ? routes.compound : routes.leaf;
}

std::string Manifest::StepMaking(Product product, RouteKind route) const {
  for (const std::string& step : StepsOf(route)) {
    if (steps.at(step).product == product) return step;
  }
  return {};
}

std::string Manifest::StepAfter(const std::string& step, RouteKind route) const {
  const Strings& names = StepsOf(route);
  const auto found = std::ranges::find(names, step);
  return names.end() - found < 2 ? "" : *(found + 1);
}

bool Manifest::HoldsCodeAt(const std::string& step) const {
  const auto first = std::ranges::find(routes.leaf, CodeStep());
  return std::find(first, routes.leaf.end(), step) != routes.leaf.end();
}

fs::path ManifestFile(const Paths& paths, const fs::path& checkout) {
  const fs::path own = checkout / ".bottega/pipeline.json";
  return fs::exists(own) ? own : paths.profiles / "pipeline.json";
}

Manifest LoadManifest(const fs::path& file) {
  const json::value value = ParseFile(file);
  RequireKnownVersion(value, Manifest::kVersion, file);
  auto manifest = SettingsFrom<Manifest>(value, file);
  if (const auto fault = FaultIn(manifest)) throw WrongValueError(file, *fault);
  return manifest;
}

}  // namespace bottega::campaign
