#include "core/atdd/scenarios.hpp"

#include <set>

#include "core/gherkin/parser.hpp"
#include "core/system/hash.hpp"

namespace bottega::atdd {
namespace {

constexpr std::size_t kMaxScenarioSlug = 60;
constexpr std::size_t kSlugHashDigits = 8;

/// The first R-NN that is a word of its own, in capitals; empty if there is none.
std::string RuleNamedIn(std::string_view text) {
  const std::string padded = " " + Lowercase(text) + " ";
  const auto in_word = [&](std::size_t at) {
    return std::isalnum(static_cast<unsigned char>(padded[at])) != 0;
  };
  for (auto at = padded.find("r-"); at != std::string::npos; at = padded.find("r-", at + 1)) {
    const std::size_t digits = at + 2;
    const std::size_t end = padded.find_first_not_of("0123456789", digits);
    if (end > digits && !in_word(at - 1) && !in_word(end)) {
      return "R-" + padded.substr(digits, end - digits);
    }
  }
  return "";
}

/// The rule of the last "# Rule:" comment that names one, or else `fallback`.
std::string RuleInComments(const Strings& comments, std::string fallback) {
  for (const std::string& comment : comments) {
    if (Slug(comment.substr(0, comment.find(':')), kMaxScenarioSlug) != "rule") continue;
    if (std::string rule = RuleNamedIn(comment); !rule.empty()) fallback = std::move(rule);
  }
  return fallback;
}

/// What a Gherkin block passes on to the blocks inside it.
struct Inheritance {
  std::string level = "use-case";
  std::string rule;
  std::string text;
  std::string backgrounds;
};

void TakeLabels(const gherkin::Block& block, Inheritance& labels) {
  static const Strings levels = {"@use-case", "@e2e", "@ui"};
  const auto level = std::ranges::find_first_of(block.tags, levels, {}, Lowercase);
  if (level != block.tags.end()) labels.level = Lowercase(level->substr(1));

  const std::string title = block.kind == gherkin::Kind::kRule ? block.title : "";
  labels.rule = RuleNamedIn(Join(block.tags, " ") + " " + title + " " +
                            RuleInComments(block.comments_within, labels.rule));
}

/// The result's `slug` is only the raw name: slugs are made once all the names are known.
Scenario ScenarioFrom(const gherkin::Block& block, const std::string& file, Inheritance inherited) {
  // An Outline is one scenario: its own labels come first, then those of its first Examples.
  for (auto examples = block.children.rbegin(); examples != block.children.rend(); ++examples) {
    inherited.rule = RuleInComments(examples->comments_above, inherited.rule);
    TakeLabels(*examples, inherited);
  }
  TakeLabels(block, inherited);
  std::string text = block.source;
  for (const gherkin::Block& examples : block.children) text += "\n" + examples.source;
  return {.slug = block.title.empty() ? Join(block.steps, "\n") : block.title,
          .title = block.title,
          .feature = file,
          .level = inherited.level,
          .rule = inherited.rule,
          .text = inherited.text + text,
          .behaviour_sha256 = Sha256(inherited.backgrounds + text)};
}

void RequireNoStrayHeading(const gherkin::Block& block, const std::string& file) {
  if (!block.wrongly_spaced_lines.empty())
    throw gherkin::NoBreakSpaceAt(file, block.wrongly_spaced_lines.front());
  if (block.headinglike_lines.empty()) return;
  throw gherkin::RefusedAt(
      file, block.headinglike_lines.front(),
      "this looks like a heading, but Gherkin reads it as prose",
      "check its letter case and leave no space before its colon; if it is prose, start it with #");
}

/// Gherkin reads a misspelt heading and its steps as description, and the scenario would be lost.
void RequireNoStraySteps(const gherkin::Block& block, const std::string& file) {
  for (const gherkin::Block& child : block.children) {
    if (child.kind != gherkin::Kind::kRule) RequireNoStrayHeading(child, file);
  }
  RequireNoStrayHeading(block, file);
  const auto adjacent = [](int line, int next) { return next == line + 1; };
  const auto stray = std::ranges::adjacent_find(block.steplike_lines, adjacent);
  if (stray == block.steplike_lines.end()) return;
  throw gherkin::RefusedAt(file, *stray, "these steps belong to no scenario",
                           "check the spelling, letter case and colon of the heading above them; "
                           "if they are prose, start them with #");
}

/// Adds the scenarios of a Feature or a Rule.
void CollectScenarios(const gherkin::Block& parent, const std::string& file, Inheritance inherited,
                      std::vector<Scenario>& scenarios) {
  RequireNoStraySteps(parent, file);
  inherited.rule = RuleInComments(parent.comments_above, inherited.rule);
  TakeLabels(parent, inherited);
  inherited.text += parent.source + "\n";

  // Like a Rule, a "# Rule:" comment heads all the scenarios down to the next one.
  Inheritance headed = inherited;
  for (const gherkin::Block& child : parent.children) {
    if (child.kind == gherkin::Kind::kRule) {
      CollectScenarios(child, file, inherited, scenarios);
      continue;
    }
    headed.rule = RuleInComments(child.comments_above, headed.rule);
    if (child.kind == gherkin::Kind::kScenario) {
      scenarios.push_back(ScenarioFrom(child, file, headed));
    } else {
      headed.text += child.source + "\n";
      headed.backgrounds += child.source;
      inherited = headed;
    }
  }
}

std::string SlugEndingIn(std::string_view name, const std::string& suffix) {
  const std::string stem = Slug(name, kMaxScenarioSlug - suffix.size() - 1);
  return (stem.empty() ? "scenario" : stem) + "-" + suffix;
}

/// Adds a hash of the name to a slug that has no letters, or that a different name also has.
Strings SlugsOfNames(const Strings& names) {
  std::map<std::string, std::set<std::string>> names_by_slug;
  for (const std::string& name : names) names_by_slug[Slug(name, kMaxScenarioSlug)].insert(name);
  Strings slugs;
  for (const std::string& name : names) {
    const std::string plain = Slug(name, kMaxScenarioSlug);
    const bool has_letters = plain.find_first_not_of("0123456789-") != std::string::npos;
    const bool is_enough = has_letters && names_by_slug[plain].size() == 1;
    slugs.push_back(is_enough ? plain
                              : SlugEndingIn(name, Sha256(name).substr(0, kSlugHashDigits)));
  }
  return slugs;
}

/// Only their order tells equal names apart, so all but the first are numbered.
Strings WithRepeatsNumbered(Strings slugs) {
  std::set<std::string> taken(slugs.begin(), slugs.end());
  std::map<std::string, int> uses;
  for (std::string& slug : slugs) {
    const std::string repeated = slug;
    int& number = uses[repeated];
    if (++number == 1) continue;
    slug = SlugEndingIn(repeated, std::to_string(number));
    while (!taken.insert(slug).second) slug = SlugEndingIn(repeated, std::to_string(++number));
  }
  return slugs;
}

}  // namespace

std::vector<Scenario> ScenariosOf(const Features& features, const fs::path& profiles) {
  const gherkin::Languages languages = gherkin::LoadLanguages(profiles);
  std::vector<Scenario> scenarios;
  for (const auto& [file, text] : features) {
    const auto feature = gherkin::Parse(text, file, languages);
    if (feature) CollectScenarios(*feature, file, {}, scenarios);
  }
  Strings names;
  names.reserve(scenarios.size());
  for (const Scenario& scenario : scenarios) names.push_back(scenario.slug);
  const Strings slugs = WithRepeatsNumbered(SlugsOfNames(names));
  for (std::size_t i = 0; i < slugs.size(); ++i) scenarios[i].slug = slugs[i];
  return scenarios;
}

}  // namespace bottega::atdd
