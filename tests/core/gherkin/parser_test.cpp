#include "core/gherkin/parser.hpp"

#include <array>
#include <random>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/process/command.hpp"
#include "core/system/json_file.hpp"
#include "support/errors.hpp"

namespace bottega::gherkin {
namespace {

const Languages& Shipped() {
  static const Languages languages = LoadLanguages(BOTTEGA_SOURCE_DIR "/profiles");
  return languages;
}

std::string ComplaintAbout(const std::string& text) {
  return RefusalOf([&] { Parse(text, "a.feature", Shipped()); });
}

/// In the form that gherkin_oracle.mjs prints.
std::string OutlineOf(const Block& block) {
  constexpr std::array kNames = {"feature", "rule", "background", "scenario", "examples"};
  Strings lines = {fmt::format("{} {} [{}] {}", kNames.at(static_cast<std::size_t>(block.kind)),
                               block.line, Join(block.tags, " "), block.title)};
  for (const std::string& step : block.steps) lines.push_back("-" + ReplaceAll(step, " ", ""));
  for (const Block& child : block.children) lines.push_back(OutlineOf(child));
  return Join(lines, "\n") + "\nend";
}

std::string VerdictOn(const std::string& text) {
  try {
    const auto feature = Parse(text, "", Shipped());
    return feature ? OutlineOf(*feature) : "empty";
  } catch (const Error& error) {
    // For these Cucumber names the end of the file, and we name the line that began it.
    const std::string message = error.what();
    if (Contains(message, "never closed") || Contains(message, "nothing follows")) {
      return "unfinished";
    }
    return "refused at " + Split(message, ':').at(1);
  }
}

Strings SampleFeatures() {
  Strings samples;
  for (const fs::path& path : ListDirectory(BOTTEGA_SOURCE_DIR "/tests/core/gherkin/features")) {
    samples.push_back(ReadBytes(path));
  }
  return samples;
}

class GherkinOracleTest : public testing::Test {
 protected:
  void SetUp() override {
    if (fs::exists(kPackage)) return;
    ASSERT_EQ(std::getenv("BOTTEGA_TEST_NO_SKIPS"), nullptr) << kPackage << " is missing";
    GTEST_SKIP() << "... skipped: @cucumber/gherkin is not installed";
  }

  /// Returns how many of `texts` are valid.
  static int ExpectAgreement(const Strings& texts) {
    Command oracle;
    oracle.argv = {"node", BOTTEGA_SOURCE_DIR "/tests/support/gherkin_oracle.mjs"};
    oracle.input = json::serialize(sdk::ToJson(texts));
    const Completed done = RunCommand(oracle);
    EXPECT_TRUE(done.ok()) << done.err;
    const auto verdicts = sdk::FromJson<Strings>(json::parse(done.out));
    int valid = 0;
    for (std::size_t i = 0; i < texts.size() && !HasFailure(); ++i) {
      EXPECT_EQ(VerdictOn(texts[i]), verdicts.at(i)) << texts[i];
      if (verdicts.at(i).starts_with("feature")) ++valid;
    }
    return valid;
  }

  static constexpr const char* kPackage =
      BOTTEGA_SOURCE_DIR "/tests/node_modules/@cucumber/gherkin";
};

TEST_F(GherkinOracleTest, AgreesOnTheSamplesHoweverTheyAreSaved) {
  Strings texts;
  for (const std::string& sample : SampleFeatures()) {
    texts.push_back(sample);
    texts.push_back(std::string(kByteOrderMark) + ReplaceAll(sample, "\n", "\r\n"));
    texts.push_back(ReplaceAll(sample, "\n  ", "\n\t\u00A0"));
    texts.emplace_back(TrimEnd(sample));
  }
  EXPECT_EQ(ExpectAgreement(texts), 12);
}

TEST_F(GherkinOracleTest, AgreesOnEveryKeywordOfEveryLanguage) {
  Strings texts;
  const json::value table = ParseFile(fs::path(kPackage) / "dist/gherkin-languages.json");
  for (const auto& language : table.as_object()) {
    const auto lines = [&](const char* kind, const std::string& rest) {
      std::string text;
      for (const auto& word : sdk::FromJson<Strings>(language.value().at(kind)))
        text += word + rest;
      return text;
    };
    std::string body = lines("scenario", ": a\n") + lines("scenarioOutline", ": b\n");
    for (const char* kind : {"given", "when", "then", "and", "but"}) body += lines(kind, "c\n");
    body += lines("examples", ": d\n|e|\n") + lines("rule", ": f\n");
    for (const std::string& feature : Split(lines("feature", ": g\n"), '\n')) {
      for (const std::string& background : Split(lines("background", ":\n"), '\n')) {
        texts.push_back(fmt::format("# language: {}\n{}\n{}\n{}", std::string(language.key()),
                                    feature, background, body));
      }
    }
  }
  EXPECT_EQ(ExpectAgreement(texts), std::ssize(texts));
  EXPECT_EQ(Shipped().size(), table.as_object().size());
}

TEST_F(GherkinOracleTest, AgreesOnSamplesWithLinesMovedAddedAndRemoved) {
  const Strings samples = SampleFeatures();
  const Strings spare = Split(Join(samples, "") +
                                  "@a b\n@ a\n@\n|\n| a \\\nGiven\nGiven \nscenario: x\n"
                                  "Scenario : x\n# language: xx\n# language: e n\n",
                              '\n');
  std::mt19937 random(1);  // NOLINT(*-msc*, *random-generator-seed): the same cases on every run.
  Strings texts;
  while (texts.size() < 2000) {
    Strings lines = Split(samples[random() % samples.size()], '\n');
    const auto anywhere = [&] { return lines.begin() + static_cast<int>(random() % lines.size()); };
    for (auto edits = random() % 3; edits > 0; --edits) lines.erase(anywhere());
    for (auto edits = random() % 3; edits > 0; --edits) {
      const auto place = anywhere();
      lines.insert(place, spare[random() % spare.size()]);
    }
    if (random() % 4 == 0) lines.erase(anywhere(), lines.end());
    texts.push_back(Join(lines, "\n"));
  }
  EXPECT_THAT(ExpectAgreement(texts), testing::AllOf(testing::Gt(400), testing::Lt(1600)));
}

TEST(GherkinTest, AFaultIsNamedWithItsFileLineAndRemedy) {
  const std::string start = "Feature: f\nScenario: s\nGiven g\n";
  const std::vector<std::array<std::string, 3>> cases = {
      {"Fonctionnalité: f", "a.feature:1: expected 'Feature:'", "# language: fr"},
      {"\n# language: FR", "a.feature:2: 'FR' is not a Gherkin language", " fr, "},
      {"\n# language: fr\n", "a.feature:2: nothing follows this language", "add a feature"},
      {start + "then x", "a.feature:4: 'then x' cannot stand here", "'Then '"},
      {start + "\x1b[2Jx", "a.feature:4: 'x' cannot", "letter case"},
      {start + "Feature: g", "a.feature:4: ", "a file of its own"},
      {start + "Background:", "a.feature:4: ", "before its scenarios"},
      {start + "@a\nWhen w", "a.feature:5: ", "tags go directly above"},
      {start + "@a b\nScenario:", "a.feature:4: a tag may not hold a space", "with @"},
      {start + "@a\n\n", "a.feature:4: nothing follows these tags", "above"},
      {start + "|a|b|\n|a|b", "a.feature:5: the table is 2 wide, but this row is 1", "every cell"},
      {start + "```\n\"\"\"\n", "a.feature:4: this doc string is never closed", "```"},
      {start + "```\n```\n```", "a.feature:6: ", "one doc string"},
      {start + "Examples:\n|a|\nThen t", "a.feature:6: ", "before its examples"},
      {"Feature:\nBackground:\nGiven g\nExamples:", "a.feature:4: ", "steps of a scenario"},
      {"Feature:\r\r\xE9", "a.feature is not UTF-8 text (line 3)", "UTF-8"},
  };
  for (const auto& [text, message, hint] : cases) {
    const Strings complaint = Split(ComplaintAbout(text), '\n');
    ASSERT_EQ(complaint.size(), 2U) << text;
    EXPECT_THAT(complaint[0], testing::StartsWith(message));
    EXPECT_THAT(complaint[1], testing::HasSubstr(hint));
  }
}

}  // namespace
}  // namespace bottega::gherkin
