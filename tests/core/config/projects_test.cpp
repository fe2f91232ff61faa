#include "core/config/projects.hpp"

#include <gmock/gmock.h>

#include "core/config/edited_files.hpp"
#include "core/config/settings.hpp"
#include "support/errors.hpp"

namespace bottega {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using Texts = std::map<std::string, std::string>;

class FilesInMemory : public ProjectFiles {
 public:
  explicit FilesInMemory(Texts texts) : texts_(std::move(texts)) {}

  std::string Read(const fs::path& file) const override { return texts_.at(file); }
  std::string Describe(const fs::path& file) const override { return file; }

 private:
  Names List(const fs::path& folder) const override {
    const std::string prefix = folder.empty() ? "" : folder.string() + "/";
    Names names;
    for (const auto& [path, text] : texts_) {
      if (!path.starts_with(prefix)) continue;
      const std::string rest = path.substr(prefix.size());
      names.insert(Contains(rest, "/") ? rest.substr(0, rest.find('/') + 1) : rest);
    }
    return names;
  }

  Texts texts_;
};

Settings SettingsFor(const Texts& texts, const std::string& folder = "") {
  return LoadSettings(FilesInMemory(texts), folder);
}

/// The setup command, if any, and the test command.
std::string GuessFor(const Texts& texts, const std::string& folder = "") {
  const Settings settings = SettingsFor(texts, folder);
  return (settings.setup_cmd.empty() ? "" : settings.setup_cmd + " => ") + settings.test_cmd;
}

Texts With(Texts texts, const Texts& more) {
  for (const auto& [path, text] : more) texts[path] = text;
  return texts;
}

std::string Package(const std::string& test_script) {
  return R"({"scripts": {"test": ")" + test_script + R"("}})";
}

Texts NodeWorkspace(const std::string& top_scripts = "") {
  return {{"package.json", R"({"workspaces": ["packages/*"], "scripts": {)" + top_scripts + "}}"},
          {"packages/a/package.json", Package("jest")},
          {"packages/b/package.json", Package("jest --ci")},
          {"packages/untested/package.json", "{}"},
          {"site/package.json", Package("mocha")}};
}

TEST(GuessTest, TheLockFileChoosesThePackageManager) {
  const Texts expected{{"package-lock.json", "npm ci => npm test"},
                       {"pnpm-lock.yaml", "pnpm install --frozen-lockfile => pnpm test"},
                       {"yarn.lock", "yarn install => yarn test"},
                       {"bun.lock", "bun install --frozen-lockfile => bun run test"},
                       {"bun.lockb", "bun install --frozen-lockfile => bun run test"},
                       {"other.lock", "npm install --no-package-lock => npm test"}};
  for (const auto& [lock, guess] : expected)
    EXPECT_EQ(GuessFor({{"package.json", Package("vitest")}, {lock, ""}}), guess);
}

TEST(GuessTest, WithNoTestScriptTheRunnerIsCalledItself) {
  EXPECT_EQ(GuessFor({{"package.json", "{}"}, {"bun.lock", ""}, {"src/a.test.ts", ""}}),
            "bun install --frozen-lockfile => bun test");
  EXPECT_EQ(GuessFor({{"package.json", R"({"devDependencies": {"ava": "6"}})"}, {"yarn.lock", ""}}),
            "yarn install => yarn run ava --tap");
  EXPECT_EQ(GuessFor({{"package.json", R"({"directories": {"test": "test"}})"}}), "");
}

TEST(GuessTest, AMemberIsInstalledAtItsWorkspacesTopAndAStrangerIsNot) {
  const Texts yarn = With(NodeWorkspace(), {{"yarn.lock", ""}});
  EXPECT_EQ(GuessFor(yarn, "packages/a/src"), "cd ../.. && yarn install => yarn test");
  EXPECT_EQ(GuessFor(yarn, "site"), "npm install --no-package-lock => npm test");
  EXPECT_EQ(GuessFor(NodeWorkspace(), "packages/a"),
            "cd ../.. && npm install --no-package-lock => npm test");
}

TEST(GuessTest, PnpmListsItsMembersInYaml) {
  for (const char* yaml :
       {"packages:\n  # All.\n  - 'packages/**'\n  - \"!packages/b\"\nother:\n  - site\n",
        "packages: [packages/a]\n", "packages:\n- ./packages/a/\n"}) {
    const Texts pnpm =
        With(NodeWorkspace(), {{"pnpm-lock.yaml", ""}, {"pnpm-workspace.yaml", yaml}});
    EXPECT_THAT(GuessFor(pnpm, "packages/a"), HasSubstr("cd ../.. && pnpm install")) << yaml;
    EXPECT_THAT(GuessFor(pnpm, "packages/b"), HasSubstr("=> npm test")) << yaml;
    EXPECT_THAT(GuessFor(pnpm, "site"), HasSubstr("=> npm test")) << yaml;
    EXPECT_EQ(SettingsFor(pnpm).test_cmd, "pnpm --recursive --no-bail run test");
  }
}

TEST(GuessTest, MembersAreTestedUnlessTheTopScriptReachesThem) {
  const std::string members = "npm test --workspaces --if-present";
  const std::string both = members + " --include-workspace-root";
  const Texts expected{{"", members},
                       {R"("test": "echo no test specified")", members},
                       {R"("test": "node --test")", both},
                       {R"("test": "jest e2e/")", both},
                       {R"("test": "mocha -r ts-node", "all": "turbo test")", both},
                       {R"("test": "jest --ci")", "npm test"},
                       {R"("test": "npm run all", "all": "turbo test")", "npm test"},
                       {R"("test": "npm test --workspaces")", "npm test"}};
  for (const auto& [scripts, command] : expected)
    EXPECT_EQ(SettingsFor(NodeWorkspace(scripts)).test_cmd, command) << scripts;
  EXPECT_THAT(GuessFor(With(NodeWorkspace(), {{"yarn.lock", ""}})),
              HasSubstr("for dir in packages/a packages/b; do"));
}

TEST(GuessTest, CargoTestsTheWorkspaceUnlessItChoosesMembers) {
  const std::string command = "cargo test --no-fail-fast";
  EXPECT_EQ(GuessFor({{"Cargo.toml", "[package]\n"}}), command + " --workspace");
  EXPECT_EQ(GuessFor({{"Cargo.toml", "[workspace]\ndefault-members = ['a']\n"}}), command);
  EXPECT_EQ(GuessFor({{"Cargo.toml", "[workspace]\n# default-members = ['a']\n"}}),
            command + " --workspace");
}

TEST(GuessTest, GoTestsEachModuleThatHasTests) {
  const Texts one{{"go.mod", ""},
                  {"tools/go.mod", ""},
                  {"testdata/m/go.mod", ""},
                  {"testdata/m/a_test.go", ""}};
  EXPECT_EQ(GuessFor(one), "go test ./...");
  EXPECT_THAT(GuessFor(With(one, {{"x/api/go.mod", ""}, {"x/api/v1/a_test.go", ""}})),
              HasSubstr("for dir in . x/api; do"));
  EXPECT_THAT(GuessFor(With(one, {{"go.work", ""}})), HasSubstr("go list -m"));
}

TEST(GuessTest, JavaBuildsGoOnAfterAFailure) {
  EXPECT_EQ(GuessFor({{"pom.xml", ""}}), "mvn --batch-mode test -Dmaven.test.failure.ignore=true");
  // Without reports where they are looked for, only the exit code would show a failure.
  EXPECT_EQ(GuessFor({{"pom.xml", "<disableXmlReport>"}}), "mvn --batch-mode test");
  EXPECT_EQ(GuessFor({{"build.gradle.kts", ""}}), "gradle test --continue");
  EXPECT_EQ(GuessFor({{"gradlew", ""}, {"app/build.gradle", ""}}, "app"),
            "./gradlew test --continue");
}

TEST(GuessTest, PythonRunsInTheLockedEnvironment) {
  const std::string pytest = "pytest --continue-on-collection-errors";
  const Texts project{
      {"pyproject.toml",
       "[project.optional-dependencies]\ndocs = ['x']\nqa = [\n  'pytest>=8',\n]\n"},
      {"src/post/__init__.py", ""}};
  EXPECT_EQ(GuessFor(With(project, {{"uv.lock", ""}})),
            "uv sync --locked --all-packages --extra qa => uv run " + pytest);
  EXPECT_EQ(GuessFor(With(project, {{"poetry.lock", ""}})),
            "poetry install --no-interaction --extras qa => poetry run " + pytest);
  const Texts workspace{
      {"uv.lock", ""},
      {"pyproject.toml",
       "[tool.uv.workspace]\nmembers = [\n  \"libs/*\",\n]\nexclude = [\"libs/old\"]\n"},
      {"libs/new/pyproject.toml", "[tool.pytest]"},
      {"libs/old/pyproject.toml", "[tool.pytest]"}};
  EXPECT_EQ(GuessFor(workspace, "libs/new"),
            "cd ../.. && uv sync --locked --all-packages => uv run " + pytest);
  EXPECT_EQ(GuessFor(workspace, "libs/old"), pytest);
}

TEST(GuessTest, PythonThatNothingInstallsIsPutOnThePath) {
  const std::string pytest = "pytest --continue-on-collection-errors";
  const Texts plain{{"setup.py", ""}, {"test/test_post.py", ""}};
  EXPECT_EQ(GuessFor(plain, "test"), R"(PYTHONPATH="$PYTHONPATH:." )" + pytest);
  EXPECT_EQ(GuessFor(With(plain, {{"src/post/fee.py", ""}})),
            R"(PYTHONPATH="$PYTHONPATH:src" )" + pytest);
  EXPECT_EQ(GuessFor(With(plain, {{"pytest.ini", "pythonpath = lib"}})), pytest);
}

TEST(GuessTest, OtherRunnersAreKnown) {
  EXPECT_EQ(GuessFor({{"tox.ini", "[testenv]\ncommands = pytest\n"}}), "tox -e py");
  EXPECT_EQ(GuessFor({{"tox.ini", "[flake8]\n"}}), "");
  EXPECT_EQ(GuessFor({{"test/cli.bats", ""}}), "bats test");
  EXPECT_EQ(GuessFor({{"tests/unit/cli.bats", ""}}), "bats tests --recursive");
  EXPECT_EQ(GuessFor({{"spec/fee_spec.rb", ""}}), "rspec");
  EXPECT_EQ(GuessFor({{"Gemfile", ""}, {".rspec", ""}}), "bundle install => bundle exec rspec");
  EXPECT_EQ(GuessFor({{"Rakefile", ""}, {"test/test_fee.rb", ""}}), "rake test");
}

TEST(GuessTest, OnlyAMakeTargetHasOtherGuesses) {
  const Texts plain{{"app/go.mod", ""}, {"app/package.json", Package("jest")}};
  EXPECT_THAT(SettingsFor(plain, "app").other_guesses, ElementsAre());
  const Settings made =
      SettingsFor(With(plain, {{"app/Makefile", "test:\n"}, {"app/makefile", "test:\n"}}), "app");
  EXPECT_EQ(made.test_cmd, "make test");
  EXPECT_THAT(made.other_guesses, ElementsAre(TestProposal{"app/go.mod", "go test ./...", ""},
                                              TestProposal{"app/package.json", "npm test",
                                                           "npm install --no-package-lock"}));
  EXPECT_EQ(made.caches, std::nullopt);
  EXPECT_THAT(made.usual_caches, ElementsAre("node_modules"));
}

std::string RefusalOfSettings(const std::string& text) {
  return RefusalOf([&] { SettingsFor({{"bottega.json", text}}); });
}

TEST(WrittenSettingsTest, NullIsNoCommand) {
  for (const std::string key : {"test_cmd", "quick_test_cmd", "setup_cmd"})
    EXPECT_THAT(RefusalOfSettings("{\"" + key + "\": null}"), HasSubstr("\"" + key + "\" must be"));
  EXPECT_THAT(RefusalOfSettings(R"({"checks": {"lint": null}})"), HasSubstr("\"lint\" needs"));
}

TEST(WrittenSettingsTest, AKeyStandsOnceInItsObject) {
  EXPECT_THAT(RefusalOfSettings("{\"checks\": {\"lint\": \"a\",\n\"lint\": \"b\"}}"),
              HasSubstr("\"lint\" is given twice, the second time at line 2"));
  EXPECT_THAT(RefusalOfSettings(R"({"base": "a", "checks": {}, "b\u0061se": "b"})"),
              HasSubstr("twice"));
  EXPECT_EQ(RefusalOfSettings(R"({"checks": {"base": "echo \"base\": } \\"}, "base": "base"})"),
            "(not refused)");
}

Settings EditedSettings(const std::string& base, const std::string& original, const Texts& edited) {
  return LoadSettings(
      EditedFiles(FilesInMemory({{"bottega.json", base}}),
                  FilesInMemory({{"bottega.json", original}}), FilesInMemory(edited),
                  [](const fs::path& /*path*/) { return true; }),
      "");
}

TEST(EditedFilesTest, AnOldOrMissingFileIsNoEdit) {
  const std::string base = R"({"test_cmd": "new"})";
  EXPECT_EQ(EditedSettings(base, "{}\n", {{"bottega.json", "{}\r\n"}}).test_cmd, "new");
  EXPECT_EQ(EditedSettings(base, base, {}).test_cmd, "new");
}

TEST(EditedFilesTest, AnEditDecidesOnlyTheKeysThatItTouched) {
  const Settings merged =
      EditedSettings(R"({"test_cmd": "new", "setup_cmd": "old", "checks": {"lint": "theirs"}})",
                     R"({"test_cmd": "old", "setup_cmd": "old"})",
                     {{"bottega.json", R"({"test_cmd": "old", "checks": {"types": "mine"}})"}});
  EXPECT_EQ(merged.test_cmd, "new");
  EXPECT_EQ(merged.setup_cmd, "");
  EXPECT_EQ(merged.checks, (Texts{{"lint", "theirs"}, {"types", "mine"}}));
}

TEST(EditedFilesTest, AnEditCanCorrectABrokenBase) {
  EXPECT_EQ(EditedSettings("{", "{}", {{"bottega.json", R"({"test_cmd": "a"})"}}).test_cmd, "a");
}

}  // namespace
}  // namespace bottega
