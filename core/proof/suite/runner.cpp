#include "core/proof/suite/runner.hpp"

#include <set>

#include "core/results/steady_parts.hpp"

namespace bottega::proof {

std::string ListOfExpected(const results::Report& failures) {
  std::string list;
  for (const results::Test& test : failures.tests()) {
    if (test.outcome != results::Outcome::kFailed) continue;
    const results::Group& group = failures.GroupOf(test);
    Strings fields{test.did_not_load ? "unloaded" : "failed", group.file, group.name, test.name};
    for (const std::string_view part : results::SteadyPartsOf(test.name)) fields.emplace_back(part);
    list += Join(fields, "\t") + "\n";
  }
  return list;
}

std::optional<std::string> FilterAgainst(const results::Report& failures) {
  constexpr std::size_t kLongestVariable = 100'000;  // With one of 128 KiB, no program starts.
  Strings names;
  for (const results::Test& test : failures.tests()) {
    const std::string& group = failures.GroupOf(test).name;
    if (test.outcome == results::Outcome::kFailed && !group.empty())
      names.push_back(group + "." + test.name);
  }
  std::string filter = "-" + Join(names, ":");
  if (names.empty() || filter.size() > kLongestVariable) return std::nullopt;
  return filter;
}

std::optional<std::string> PatternFor(const results::Report& tests) {
  constexpr std::size_t kMostNames = 500;
  std::set<std::string> names;
  for (const results::Test& test : tests.tests()) names.emplace(results::StemOf(test.name));
  const auto is_identifier = [](const std::string& name) {
    return std::ranges::all_of(
        name, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
  };
  if (names.empty() || names.size() > kMostNames || !std::ranges::all_of(names, is_identifier))
    return std::nullopt;
  return Join({names.begin(), names.end()}, "|");
}

}  // namespace bottega::proof
