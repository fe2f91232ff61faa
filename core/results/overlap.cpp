#include "core/results/overlap.hpp"

#include <cctype>
#include <set>

#include "core/results/words.hpp"

namespace bottega::results {
namespace {

/// "All", "Cart" and "Total" of "All/Cart/0.DISABLED_Total/1".
Strings IdentifiersIn(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, ' ');
  Strings identifiers;
  for (const std::string& piece : Split(text, ' ')) {
    std::string_view word = piece;
    Eat(word, "DISABLED_");
    if (word.find_first_not_of("0123456789") != std::string_view::npos)
      identifiers.emplace_back(word);
  }
  return identifiers;
}

/// Without the files and groups that a TAP reporter puts before a test's title.
std::string TitleIn(std::string_view name) {
  for (const std::string_view separator : {" › ", " > "}) {
    while (Contains(name, separator)) EatUpTo(name, separator);
  }
  return ReplaceAll(name, "\\", "");
}

}  // namespace

Report WithoutThoseNamedIn(const Report& report, const Report& other) {
  std::set<std::pair<std::string, std::string>> named;
  for (const Test& test : other.tests()) {
    const Strings words = Contains(test.name, ".") ? IdentifiersIn(test.name) : Strings{};
    for (std::size_t at = 1; at < words.size(); ++at) named.emplace(words[at - 1], words[at]);
  }
  Report rest;
  for (const Test& test : report.tests()) {
    const Strings suite = IdentifiersIn(report.GroupOf(test).name);
    const Strings name = IdentifiersIn(test.name);
    if (suite.empty() || name.empty() || !named.contains({suite.back(), name.front()}))
      rest.Copy(report, test);
  }
  return rest;
}

Report WithoutEchoes(const Report& streams, const Report& other) {
  std::set<std::string> titles;
  for (const Test& test : other.tests()) {
    const std::string& group = other.GroupOf(test).name;
    titles.insert({TitleIn(test.name), TitleIn(group), TitleIn(group + " " + test.name)});
  }
  std::map<std::uint32_t, int> lead_of_new_tests;
  for (const Test& test : streams.tests())
    lead_of_new_tests[test.group] += titles.contains(TitleIn(test.name)) ? -1 : 1;
  Report rest;
  for (const Test& test : streams.tests()) {
    if (lead_of_new_tests[test.group] > 0) rest.Add({}, test.name, test.outcome);
  }
  return rest;
}

}  // namespace bottega::results
