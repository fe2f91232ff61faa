// Takes the input as a feature file.
#include <set>

#include "core/atdd/scenarios.hpp"
#include "core/system/error.hpp"
#include "fuzz.hpp"

namespace bottega {
namespace {

std::vector<atdd::Scenario> ScenariosIn(std::string_view text) {
  return atdd::ScenariosOf({{"a.feature", std::string(text)}}, BOTTEGA_PROFILES);
}

}  // namespace

void Fuzz(std::string_view input) {
  std::vector<atdd::Scenario> scenarios;
  try {
    scenarios = ScenariosIn(input);
  } catch (const Error& error) {
    const std::string message = error.what();
    Require(message.starts_with("a.feature") && !error.hint().empty(), "no file or no hint");
    Require(Printable(message) == message, "the message is not printable");
    return;
  }
  std::set<std::string> slugs;
  for (const atdd::Scenario& scenario : scenarios) {
    Require(!scenario.slug.empty() && Slug(scenario.slug, 60) == scenario.slug, "a bad slug");
    Require(slugs.insert(scenario.slug).second, "a slug is repeated");
  }
  if (scenarios.empty()) return;

  const atdd::Scenario& picked = scenarios[input.size() % scenarios.size()];
  const auto alone = ScenariosIn(picked.text);
  Require(alone.size() == 1 && alone[0].title == picked.title && alone[0].level == picked.level,
          "a scenario's text does not stand alone");
  Require(ReplaceAll(alone[0].text, "\n", "") == ReplaceAll(picked.text, "\n", ""),
          "a scenario's text loses something when it is read again");
}

}  // namespace bottega
