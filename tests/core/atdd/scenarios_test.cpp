#include "core/atdd/scenarios.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"

namespace bottega::atdd {
namespace {

class ScenariosTest : public testing::Test {
 protected:
  static std::vector<Scenario> Read(const Features& features) {
    return ScenariosOf(features, BOTTEGA_SOURCE_DIR "/profiles");
  }

  static Strings Each(std::string Scenario::* field, const std::string& text) {
    Strings values;
    for (const Scenario& scenario : Read({{"a.feature", text}})) values.push_back(scenario.*field);
    return values;
  }

  static Strings SlugsFor(const Strings& titles) {
    return Each(&Scenario::slug, "Feature:\nScenario: " + Join(titles, "\nScenario: "));
  }
};

TEST_F(ScenariosTest, RunInFileNameOrderThenFileOrderAndAnOutlineIsOne) {
  const auto scenarios =
      Read({{"b.feature", "Feature:\nScenario Outline: Crème brûlée!\nExamples:\n|n|\n|1|\n|2|"},
            {"empty.feature", "# Nothing yet\n"},
            {"a.feature", "Feature:\nScenario: Z\nRule:\nScenario: Add an ITEM"}});
  Strings found;
  for (const Scenario& one : scenarios) found.push_back(one.feature + " " + one.slug);
  EXPECT_EQ(found, (Strings{"a.feature z", "a.feature add-an-item", "b.feature creme-brulee"}));
}

TEST_F(ScenariosTest, TheNearestLevelTagWins) {
  EXPECT_EQ(Each(&Scenario::level, "@uix\nFeature:\nScenario:"), Strings{"use-case"});
  EXPECT_EQ(Each(&Scenario::level,
                 "@E2E\nFeature:\nScenario:\n@slow @Use-Case\nScenario:\n"
                 "Scenario:\n@ui\nExamples:\n@use-case\nExamples:\n"
                 "@ui\nRule:\nScenario:\n@e2e\nScenario:\n@ui\nExamples:\nRule:\nScenario:"),
            (Strings{"e2e", "use-case", "ui", "ui", "e2e", "e2e"}));
}

TEST_F(ScenariosTest, TheNearestRuleWins) {
  EXPECT_EQ(Each(&Scenario::rule, "# R-01\n@PR-12 @r-2d2\nFeature: R-03\nScenario: R-04"),
            Strings{""});
  EXPECT_EQ(Each(&Scenario::rule,
                 "# Rule: R-01\nFeature:\nScenario:\n@r-02\nScenario:\n"
                 "Scenario:\n  #rule : r-03\n  Given g\nScenario:\n"
                 "# Rule: R-04 Totals\nScenario:\nScenario:\n"
                 "Rule: Sums (r-05)\nScenario:\n@rule/R-106\nScenario:\nRule: Other\nScenario:"),
            (Strings{"R-01", "R-02", "R-03", "R-01", "R-04", "R-04", "R-05", "R-106", "R-01"}));
}

TEST_F(ScenariosTest, SlugsAreShortAsciiAndDoNotDependOnTheOrder) {
  const std::string lengthy(70, 'x');
  Strings titles = {"Добавить", "Удалить", "追加 1", "API 追加",    "API 削除",    "a < b",
                    "a > b",    "../..",   "",       "\nGiven one", lengthy + "a", lengthy + "b"};
  const Strings slugs = SlugsFor(titles);
  EXPECT_THAT(slugs, testing::Each(testing::MatchesRegex("[a-z0-9][a-z0-9-]{0,58}[a-z0-9]")));
  for (const std::string& slug : slugs) EXPECT_EQ(std::ranges::count(slugs, slug), 1) << slug;
  std::ranges::reverse(titles);
  EXPECT_EQ(SlugsFor(titles), Strings(slugs.rbegin(), slugs.rend()));
  EXPECT_EQ(SlugsFor({"Удалить"}), Strings{slugs[1]});
}

TEST_F(ScenariosTest, RepeatedTitlesAreNumberedAroundOtherSlugs) {
  EXPECT_EQ(SlugsFor({"Pay", "Pay", "Pay 2", "Pay"}), (Strings{"pay", "pay-3", "pay-2", "pay-4"}));
  const std::string longest(60, 'x');
  EXPECT_EQ(SlugsFor({longest, longest}), (Strings{longest, longest.substr(2) + "-2"}));
}

TEST_F(ScenariosTest, TextStandsAloneAndHoldsNothingOfOtherScenarios) {
  const std::string feature =
      "# language: de\nFunktion: F\n  Prosa\n\n  Grundlage:\n    Wenn a\n\n";
  const std::string first = "  Szenario: Eins\n    Wenn b\n    # Dann c\n";
  const std::string rule = "  Regel: R\n\n    Grundlage:\n      Wenn d\n\n";
  const std::string second =
      "    # Warum\n    @ui\n    Szenario: Zwei\n      Wenn <e>\n\n      Beispiele:\n        | e "
      "|\n";
  const std::string text = feature + first + "\n\n" + rule + second + "\n";
  const Strings expected = {feature + first, feature + rule + second};
  EXPECT_EQ(Each(&Scenario::text, text), expected);
  EXPECT_EQ(Each(&Scenario::text, "\xEF\xBB\xBF" + ReplaceAll(text, "\n", "\r\n")), expected);
}

TEST_F(ScenariosTest, AMisspeltFirstHeadingIsRefusedAndNotLost) {
  EXPECT_THAT(
      RefusalOf([] { Read({{"a.feature", "Feature:\nSenario: x\nWhen a\nThen b\nScenario:"}}); }),
      testing::StartsWith("a.feature:3: these steps belong to no scenario"));
  EXPECT_THAT(RefusalOf([] { Read({{"a.feature", "Feature:\nScenario : x\nWhen a\nScenario:"}}); }),
              testing::StartsWith("a.feature:2: this looks like a heading"));
  EXPECT_EQ(Each(&Scenario::title, "Feature:\nWhen prose\n* one\n* two\nScenario: x"),
            Strings{"x"});
}

}  // namespace
}  // namespace bottega::atdd
