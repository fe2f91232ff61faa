// Reads a feature file. It accepts and refuses what Cucumber's own parser does.
#pragma once

#include <optional>

#include "core/gherkin/keywords.hpp"
#include "core/system/error.hpp"

namespace bottega::gherkin {

enum class Kind { kFeature, kRule, kBackground, kScenario, kExamples };

/// A heading and what belongs to it.
struct Block {
  Kind kind = Kind::kFeature;
  int line = 0;  ///< The heading's, from 1.
  std::string title;
  Strings tags;
  Strings comments_above;
  Strings comments_within;
  Strings steps;  ///< Each with its keyword.
  /// The lines of the description that begin with Given, When or the like, and any And or But
  /// that directly follows one.
  std::vector<int> steplike_lines;
  /// Those that would head a scenario, but for letter case or a space before the colon.
  std::vector<int> headinglike_lines;
  /// Those that would be a step or a heading, but for a no-break space.
  std::vector<int> wrongly_spaced_lines;
  /// As written, from the comments and tags above the heading up to the first child.
  std::string source;
  std::vector<Block> children;
};

/// The Feature, or nothing if there are only comments and blank lines. Refuses at the first fault.
std::optional<Block> Parse(std::string_view text, const std::string& file,
                           const Languages& languages);

/// "cart.feature:12: <problem>".
Error RefusedAt(const std::string& file, int line, const std::string& problem, std::string hint);

/// The fault of such a line.
Error NoBreakSpaceAt(const std::string& file, int line);

}  // namespace bottega::gherkin
