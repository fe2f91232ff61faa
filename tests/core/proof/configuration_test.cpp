#include <gmock/gmock.h>

#include "core/proof/files/build_changes.hpp"
#include "core/proof/files/renames.hpp"
#include "core/proof/files/scripts.hpp"

namespace bottega::proof {
namespace {

using testing::Contains;
using testing::IsSupersetOf;
using testing::Not;
using testing::UnorderedElementsAre;

FileReader ReaderOfTexts(std::map<std::string, std::string> texts) {
  return [texts = std::move(texts)](const std::string& path) {
    return texts.contains(path) ? std::optional(texts.at(path)) : std::nullopt;
  };
}

TEST(CommandFiles, AScriptIsWhatIsRunAndNotWhatIsChecked) {
  EXPECT_THAT(ScriptsIn("CI=1 bash -e ci/a.sh && mypy app.py; cd web && ./b | pytest tests/", "s"),
              UnorderedElementsAre("s/ci/a.sh", "s/web/b"));
}

TEST(CommandFiles, AreFollowedThroughMakefilesPackagesAndScripts) {
  const CommandFiles files = FilesBehind(
      "make test", "", {},
      ReaderOfTexts({{"Makefile", "test:\r\n\t@npm test # eslint\r\n"},
                     {"package.json", R"({"scripts": {"pretest": "npm run lint", "start":
                        "node app.js", "lint": "sh ci/lint.sh && eslint app.js"}})"},
                     {"ci/lint.sh", "# sh old.sh\npython3 \"$(dirname \"$0\")/size.py\"\n"},
                     {"ci/size.py", "limit = open('ci/limit.txt').read()\n"}}));
  EXPECT_THAT(files.scripts, IsSupersetOf({"Makefile", "ci/lint.sh", "ci/size.py"}));
  EXPECT_THAT(files.scripts, Not(Contains("app.js")));
  EXPECT_THAT(files.scripts, Not(Contains("old.sh")));
  EXPECT_THAT(files.arguments, Contains("ci/limit.txt"));
}

TEST(CommandFiles, AScriptIsFoundHoweverItIsCalled) {
  for (const std::string recipe :
       {"cd scripts && sh lint.sh", "sh \"$$ROOT/scripts/lint.sh\"", "$(MAKE) -C scripts lint"}) {
    const auto read = ReaderOfTexts(
        {{"Makefile", "test:\n\t" + recipe}, {"scripts/Makefile", "lint:\n\tsh lint.sh\n"}});
    const Strings changed{recipe.starts_with("$(MAKE)") ? "scripts/lint.sh" : "other"};
    EXPECT_TRUE(FilesBehind("make test", "", changed, read).MayRun("scripts/lint.sh")) << recipe;
  }
  const CommandFiles files = FilesBehind("python3 -m tools.lint app.py", "", {}, ReaderOfTexts({}));
  EXPECT_TRUE(files.MayRun("tools/lint.py"));
  EXPECT_FALSE(files.MayRun("app.py"));
}

TEST(CommandFiles, SetupRunsTheInstallScriptsOfEachPackage) {
  const auto read =
      ReaderOfTexts({{"lib/package.json",
                      R"({"scripts": {"postinstall": "node gen.js", "test": "node t.js"}})"}});
  EXPECT_THAT(FilesBehindSetup("npm ci", "", {"lib/gen.js"}, read).scripts,
              UnorderedElementsAre("lib/gen.js"));
}

/// Whether the change from `before` to `after`, between those lines, stays when tests are put back.
bool Stays(const std::string& head, const std::string& before, const std::string& after) {
  const auto count = [](const std::string& text) {
    return static_cast<std::size_t>(std::ranges::count(text, '\n'));
  };
  const git::Hunk hunk{count(head) + (before.empty() ? 0 : 1), count(before),
                       count(head) + (after.empty() ? 0 : 1), count(after)};
  const Versions text{head + before + "end\n", head + after + "end\n"};
  const std::string mixed =
      WithBuildChanges(text, {hunk}, {{"src/tax.c", "filter.c"}, {"src/old.c"}});
  EXPECT_TRUE(mixed == text.before || mixed == text.after) << mixed;
  return mixed == text.after;
}

TEST(BuildChanges, DependenciesAndSourcesStay) {
  EXPECT_TRUE(Stays("[dependencies]\n", "a = \"1\"\n", "a = \"2\"\nb = \"1\"\n"));
  EXPECT_TRUE(Stays("<project>\n  <dependencies>\n", "", "    <dependency/>\n"));
  EXPECT_TRUE(Stays("", "add_library(a a.c)\n", "add_library(a a.c src/tax.c)\n"));
  EXPECT_TRUE(Stays("", "OBJECTS = a.o old.o\n", "OBJECTS = a.o\n"));
  EXPECT_TRUE(Stays("add_library(a\n", "  src/old.c\n", ""));
  EXPECT_TRUE(Stays("test:\n", "\tcc a.c && ./a.out\n", "\tcc a.c -lm && ./a.out\n"));
  EXPECT_TRUE(Stays("", "", "find_package(Threads)\n"));
  EXPECT_TRUE(Stays("", "SOURCES = a.c\n", "SOURCES = a.c filter.c\n"));
  EXPECT_TRUE(Stays("", "project(a VERSION 1.9)\n", "project(a VERSION 1.10)\n"));
}

TEST(BuildChanges, ChangesToTestingGoBack) {
  EXPECT_FALSE(Stays("[tool.coverage.report]\n", "fail_under = 90\n", "fail_under = 50\n"));
  EXPECT_FALSE(Stays("[tool.coverage.run]\nomit = [\n", "", "  \"src/tax.c\",\n"));
  EXPECT_FALSE(Stays("test:\n", "\tcc a.c && lint\n", "\tcc a.c src/tax.c\n"));
  EXPECT_FALSE(Stays("test:\n", "\tcc a.c -lm\n", "\tcc a.c -lm src/tax.c || true\n"));
  EXPECT_FALSE(Stays("test:\n", "\tsh lint.sh\n", ""));
  EXPECT_FALSE(Stays("", "test $(wc -l < out) -eq 3\n", "test $(wc -l < out) -ge 3\n"));
  EXPECT_FALSE(Stays("", "REQUIRED_COVERAGE = 90.5\n", "REQUIRED_COVERAGE = 40.5\n"));
  EXPECT_FALSE(Stays("check-requirements:\n", "\tsh check.sh\n", ""));
  EXPECT_FALSE(Stays("", "", "SOURCES += filter.c\nLINT = --lax\n"));
  EXPECT_FALSE(Stays("", "sh check-deps.sh\n", ""));
  EXPECT_FALSE(Stays("test: requirements\n", "\tpytest\n", "\tpytest -k fast\n"));
}

TEST(BuildChanges, APackageKeepsItsNewDependenciesAndItsOldScripts) {
  const std::string before = R"({"scripts": {"test": "jest"}, "jest": {"bail": true}})";
  const std::string installs = R"({"scripts": {"test": "jest"}, "jest": {"bail": true},
                                   "devDependencies": {"a": "1"}})";
  const std::string both = R"({"scripts": {"test": "jest -u"}, "devDependencies": {"a": "1"}})";
  EXPECT_EQ(WithBuildKeys({before, installs}), installs);
  EXPECT_EQ(WithBuildKeys({installs, both}), installs);
  EXPECT_EQ(WithBuildKeys({*WithBuildKeys({before, both}), installs}), installs);
  EXPECT_EQ(WithBuildKeys({before, "{"}), std::nullopt);
}

TEST(BuildChanges, MovedFilesAndFoldersGetTheirNewNames) {
  EXPECT_EQ(
      WithNewNames("b src/a.js bb", {{"cli/src/lib.rs", "b/src/lib.rs"}, {"src/z.js", "src/a.js"}}),
      "cli src/z.js bb");
}

TEST(LostLines, AreThoseOfCodeThatNoNewLineResembles) {
  EXPECT_EQ(
      FilesThatLoseLines({{"comment", {"/*\n Copyright 2021\n*/\na();", "/*\n*/\na();"}},
                          {"quiet.c", {"printf(i);\nCHECK(a);", "CHECK(a);"}},
                          {"weak.c", {"CHECK(b);\nCHECK(c);", "CHECK(b);"}},
                          {"tidied", {"check(one, two, 3);", "  check(one, two, 4);"}},
                          {"shrinks", {"check(a, b, 5);\ncheck(a, b, 6);", "check(a, b, 7);"}},
                          {"hidden", {"try(x);\ntry(y);", "// try(x);"}}}),
      (Strings{"hidden", "shrinks", "weak.c"}));
}

bool IsRenamed(const std::string& before, const std::string& after) {
  results::Report base;
  results::Report work;
  base.Add({}, "test_old", results::Outcome::kPassed);
  work.Add({}, "test_new", results::Outcome::kPassed);
  return PairTests(base, work, {{"t.py", {before, after}}}).on_work.front() != nullptr;
}

TEST(RenamedTests, KeepTheirBody) {
  const std::string before = "def test_old():\n    assert a\n\n    assert b\ndef other(): pass\n";
  EXPECT_TRUE(IsRenamed(before, "def test_new():\r\n  assert a\r\n  assert c\r\n  assert b\r\n"));
  EXPECT_FALSE(IsRenamed(before, "def test_new():\n    assert a\ndef other():\n    assert b\n"));
  EXPECT_FALSE(IsRenamed("def test_old(): assert a\n", "def test_new(): pass\n"));
  EXPECT_FALSE(IsRenamed("", "def test_new(): pass\n"));
}

}  // namespace
}  // namespace bottega::proof
