#include "core/config/forge_defaults.hpp"

#include "core/config/config.hpp"
#include "core/system/json_file.hpp"

namespace bottega {

std::vector<ForgeRule> ForgeDefaults::RulesFor(const std::string& host) const {
  const auto matches = [&](const std::string& pattern) {
    return pattern.starts_with('*') ? host.ends_with(pattern.substr(1)) : host == pattern;
  };
  std::vector<ForgeRule> found;
  for (const ForgeRule& rule : rules) {
    if (std::ranges::any_of(rule.hosts, matches)) found.push_back(rule);
  }
  return found;
}

ForgeDefaults LoadForgeDefaults(const Paths& paths) {
  auto defaults = ReadSettings<ForgeDefaults>(paths.profiles / "forges.json");
  for (const auto& [name, host] : LoadHosts(paths)) {
    if (!host.forge.empty()) defaults.rules.insert(defaults.rules.begin(), {{name}, host.forge});
    if (!host.token.empty())
      defaults.token_variables.push_back(host.token.substr(2, host.token.size() - 3));
  }
  return defaults;
}

}  // namespace bottega
