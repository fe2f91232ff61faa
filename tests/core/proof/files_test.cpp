#include <gmock/gmock.h>

#include "core/proof/files/kinds.hpp"
#include "core/proof/files/words.hpp"

namespace bottega::proof {
namespace {

void ExpectKind(const Settings& settings, Kind kind, const Strings& paths) {
  for (const std::string& path : paths) EXPECT_EQ(Kinds(settings).Of(path), kind) << path;
}

TEST(FileKinds, GoByWholeWords) {
  const Settings settings{.test_cmd = "grep -q x data.txt && sh ./run-tests.sh && bin/check"};
  ExpectKind(settings, Kind::kTest,
             {"test_a.py", "a_test.go", "src/CartTest.java", "src/HTTPTests.cs", "a.spec.ts",
              "conftest.py", "Tests/data.bin", "a/__tests__/b.js", "integration-tests/README.md",
              "pkg/testdata/go.mod"});
  ExpectKind(settings, Kind::kCode,
             {"latest.py", "contest/entry.py", "spec.cpp", "api-spec.yaml", "attest_key.go",
              "data.txt", "tést.py"});
  ExpectKind(
      settings, Kind::kSteering,
      {"Makefile", "web/package.json", "requirements-test.txt", "run-tests.sh", "bin/check"});
  ExpectKind(settings, Kind::kProse, {"README.md", "docs/conf.py", ".github/workflows/test.yml"});
}

TEST(FileKinds, TestFilesReplacesTheTableWithinTheProjectsFolder) {
  const Settings settings{.test_files = Strings{"checks/**/*.py", "*.t"}, .folder = "test-tool"};
  ExpectKind(settings, Kind::kTest,
             {"test-tool/checks/a.py", "test-tool/checks/b/c.py", "test-tool/x/a.t"});
  ExpectKind(settings, Kind::kCode, {"test-tool/tests/test_a.py", "test-tool/x/checks/a.py"});
  ExpectKind({.folder = "test-tool"}, Kind::kCode, {"test-tool/main.py"});
}

TEST(LostWords, AFileMayGrowMoveAndBeSavedDifferently) {
  EXPECT_EQ(FilesThatLoseWords({{"grows", {"import b\n", "\xEF\xBB\xBFimport (a,\r\n b)"}},
                                {"moves", {"check one", ""}},
                                {"moved", {"", "check one"}},
                                {"shrinks", {"größe == 90", "größe == größe"}}}),
            Strings{"shrinks"});
}

}  // namespace
}  // namespace bottega::proof
