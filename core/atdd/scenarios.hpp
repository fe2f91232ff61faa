// The scenarios of a story, as its feature files give them.
#pragma once

#include <map>

#include <boost/describe/class.hpp>

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega::atdd {

/// File name to text, without a byte-order mark and with "\n" for every line end.
using Features = std::map<std::string, std::string>;

/// Stored in the journal, so members must never be renamed.
struct Scenario {
  std::string slug;
  std::string title;
  std::string feature;  ///< The file's name.
  std::string level;
  std::string rule;  ///< Such as "R-01"; may be empty.
  /// Gherkin that stands alone: the scenario under its Feature, Rule and Backgrounds. An edit to
  /// another scenario leaves it as it is.
  std::string text;
  /// The hash of `text` without the headings and descriptions of the Feature and Rule.
  std::string behaviour_sha256;

  bool operator==(const Scenario&) const = default;
};
BOOST_DESCRIBE_STRUCT(Scenario, (), (slug, title, feature, level, rule, text, behaviour_sha256))

/// In file name order, then file order. Refuses bad Gherkin as "cart.feature:12: ...". `profiles`
/// is the shipped data, which holds each language's keywords.
std::vector<Scenario> ScenariosOf(const Features& features, const fs::path& profiles);

}  // namespace bottega::atdd
