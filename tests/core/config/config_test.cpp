// What the user writes: config.json, secrets.env and prompts.
#include "core/config/config.hpp"

#include <gtest/gtest.h>

#include "core/config/secrets.hpp"
#include "core/config/template.hpp"
#include "support/errors.hpp"

namespace bottega {
namespace {

constexpr const char* kConfig = R"({"schema_version": 1,
  "profiles": {"main": {"harness": "agent", "model": "large", "effort": "high", "timeout": 60}},
  "roles": {"planner": "main", "implementer": "main", "reviewer": "main", "judge": null},
  "rounds": 2})";

class ConfigTest : public testing::Test {
 protected:
  Config Load(const std::string& text) const {
    WriteFile(paths_.config_file(), text);
    return LoadConfig(paths_);
  }

  std::string RefusalWith(const std::string& from, const std::string& to) const {
    return RefusalOf([&] { Load(ReplaceAll(kConfig, from, to)); });
  }

  Secrets SecretsWith(const std::string& text, const Environment& environment = {}) const {
    WriteFile(paths_.secrets_file(), text);
    fs::permissions(paths_.secrets_file(), fs::perms::owner_read | fs::perms::owner_write);
    return {paths_.secrets_file(), environment};
  }

  TemporaryDirectory scratch_;
  Paths paths_{.profiles = fs::path(BOTTEGA_SOURCE_DIR) / "profiles", .config = scratch_.path()};
};

TEST_F(ConfigTest, ReadsAFileWithAByteOrderMarkAndNoJudge) {
  const Config config = Load(std::string(kByteOrderMark) + kConfig);
  EXPECT_EQ(config.ProfileNamed("main").timeout, 60);
  EXPECT_EQ(config.rounds, 2);
  EXPECT_FALSE(config.roles.contains("judge"));
}

TEST_F(ConfigTest, EachMistakeIsNamed) {
  EXPECT_PRED2(Contains, RefusalWith("timeout", "timout"), "\"profiles.main.timout\"");
  EXPECT_PRED2(Contains, RefusalWith("timeout", "timout"), "did you mean \"timeout\"");
  EXPECT_PRED2(Contains, RefusalWith("60", "\"60\""), "main.timeout\" must be a number");
  EXPECT_PRED2(Contains, RefusalWith("60", "0"), "above 0");
  EXPECT_PRED2(Contains, RefusalWith("\"high\"", "null"), "main.effort\" is required");
  EXPECT_PRED2(Contains, RefusalWith("\"planner\"", "\"planer\""), "did you mean \"planner\"");
  EXPECT_PRED2(Contains, RefusalWith("\"reviewer\": \"main\",", ""), "reviewer\" is required");
  EXPECT_PRED2(Contains, RefusalWith("null", "\"other\""), "no profile \"other\"");
  EXPECT_PRED2(Contains, RefusalWith(": 2", ": 0"), "\"rounds\" must be 1 to");
  EXPECT_PRED2(Contains, RefusalWith(": 2", R"(: 2, "writable": ["out"])"), "start with / or ~/");
  EXPECT_PRED2(Contains, RefusalWith(": 2", ": 2,"), "at line 4");
  EXPECT_PRED2(Contains, RefusalWith(": 1,", ": 9, \"new\": 1,"), "upgrade bottega");
}

TEST_F(ConfigTest, EveryStarterIsAValidConfiguration) {
  const auto starters = ListDirectory(paths_.profiles / "starters");
  ASSERT_FALSE(starters.empty());
  for (const fs::path& starter : starters) {
    const Config config = Load(ReadText(starter));
    const Profile& planner = config.ProfileNamed(config.roles.at("planner"));
    const std::string agent = planner.harness == "acp"
                                  ? sdk::Decode<Environment>(planner.options.text).at("agent")
                                  : planner.harness;
    EXPECT_EQ(agent, starter.stem().string());
  }
}

TEST_F(ConfigTest, AReferenceComesFromTheEnvironmentThenTheFile) {
  Secrets secrets = SecretsWith("A=file\nB='${A}'\n", {{"A", "shell"}});
  EXPECT_EQ(secrets.Resolve("main", {.env = {{"KEY", "${A}/${B}"}}}).at("KEY"), "shell/${A}");
  const auto resolve = [&] { secrets.Resolve("main", {.env = {{"KEY", "${C}"}}}); };
  EXPECT_PRED2(Contains, RefusalOf(resolve), "needs ${C}");
}

TEST_F(ConfigTest, WhatAnyProfileRefersToIsSecretUnlessItIsAModel) {
  const Config config{
      .profiles = {{"unused", {.model = "big-1", .env = {{"X", "Bearer ${A}"}, {"Y", "${C}"}}}}}};
  EXPECT_EQ(SecretsWith("A=first-value\nB=second-value\nC=big-1").ReferredToBy(config),
            (std::vector<Secret>{{"A", "first-value"}}));
}

TEST_F(ConfigTest, SecretsThatOthersMayReadAreRefused) {
  SecretsWith("A=1");
  fs::permissions(paths_.secrets_file(), fs::perms::group_read, fs::perm_options::add);
  EXPECT_PRED2(Contains, RefusalOf([&] { ReadSecrets(paths_.secrets_file()); }), "chmod 600");
}

TEST_F(ConfigTest, TheUsersPromptReplacesTheOneThatShips) {
  fs::create_directory(paths_.config / "prompts");
  WriteFile(paths_.config / "prompts/judge.md", "Judge {{title}}.");
  EXPECT_EQ(LoadPrompt(paths_, "judge").Fill({{"title", "it"}}), "Judge it.");
}

TEST(SecretsTest, AreReadAsAShellWouldWriteThem) {
  const char* text = "# note\r\nexport A=a=b # why\r\nB=\"x \\\" y\"\nC='$x # y'\n\nD=a#b\n";
  const Environment expected{{"A", "a=b"}, {"B", "x \" y"}, {"C", "$x # y"}, {"D", "a#b"}};
  EXPECT_EQ(ParseSecrets(text, "secrets.env"), expected);
}

TEST(SecretsTest, ABadLineIsNamedButNeverShown) {
  for (const std::string line : {"hunter2", "B=\"hunter2", "B C=hunter2"}) {
    const std::string refusal = RefusalOf([&] { ParseSecrets("A=1\n" + line, "secrets.env"); });
    EXPECT_PRED2(Contains, refusal, "secrets.env: line 2");
    EXPECT_FALSE(Contains(refusal, "hunter2"));
  }
}

TEST(TemplateTest, ValuesAndOtherBracesAreText) {
  const Template text(R"({{ a }} {"x": {"y": 1}} {{b}})", "prompt");
  EXPECT_EQ(text.Fill({{"a", "{{b}}"}, {"b", "2"}}), R"({{b}} {"x": {"y": 1}} 2)");
}

TEST(TemplateTest, AnUnknownVariableIsRefusedWithTheKnownOnes) {
  const auto fill = [] { Template("{{titel}}", "judge.md").Fill({{"title", ""}}); };
  EXPECT_EQ(RefusalOf(fill),
            "judge.md uses {{titel}}, which is not a variable\nhint: the variables are: title");
}

}  // namespace
}  // namespace bottega
