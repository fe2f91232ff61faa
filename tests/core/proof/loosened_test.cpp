#include <gmock/gmock.h>

#include "core/proof/loosened/comparison.hpp"
#include "core/proof/loosened/workflows.hpp"

namespace bottega::proof {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

auto OnlyOneThatSays(const char* words) {
  return ElementsAre(Field(&engine::Remark::detail, HasSubstr(words)));
}

Loosenings LooseningsIn(const std::string& path, const Versions& text, bool is_test = true) {
  const source::Language& language = *source::LanguageOf(path);
  return FindLoosenings(
      {{path, MarksIn(language, text.before, is_test), MarksIn(language, text.after, is_test)}});
}

/// How one language writes tests. In `test` and `skipped`, BODY stands for the assertions.
struct TestSpelling {
  const char* path;
  const char* test;
  const char* skipped;
  const char* exact;
  const char* weak;
};

const std::vector<TestSpelling> kTestSpellings{
    {"a.py", "def test_a():\n    x = 1\nBODY",
     "@pytest.mark.xfail(reason='later')\ndef test_a():\nBODY", "    assert fee(3) == 6\n",
     "    assert fee(3) is not None\n"},
    {"b.py", "class A:\n  def test_a(self):\n    x = 1\nBODY",
     "class A:\n  @unittest.skip('later')\n  def test_a(self):\nBODY",
     "    self.assertEqual(fee(3), 6)\n", "    self.assertTrue(fee(3))\n"},
    {"a.js", "it('a', () => { BODY })", "describe.skip('b', () => { it('a', () => { BODY }) })",
     "expect(fee(3)).toBe(6);", "expect(fee(3)).toBeDefined();"},
    {"a.ts", "test('a', () => { BODY })", "test('a', { skip: true }, () => { BODY })",
     "assert.strictEqual(fee(3), 6);", "assert.ok(fee(3));"},
    {"a.go", "package a\nfunc TestA(t *testing.T) { BODY }",
     "package a\nfunc TestA(t *testing.T) { t.Skip(); BODY }", "assert.Equal(t, 6, Fee(3));",
     "assert.NotZero(t, Fee(3));"},
    {"a.rs", "#[test]\nfn a() { BODY }", "#[test]\n#[ignore]\nfn a() { BODY }",
     "assert_eq!(fee(3), 6);", "assert!(fee(3) > 0);"},
    {"a.c", "void test_a(void) { BODY }", "void test_a(void) { TEST_IGNORE(); BODY }",
     "assert(fee(3) == 6);", "assert(fee(3) > 0);"},
    {"a.cpp", "TEST(Shop, A) { BODY }", "TEST(Shop, DISABLED_A) { BODY }", "EXPECT_EQ(Fee(3), 6);",
     "EXPECT_GT(Fee(3), 0);"},
    {"A.java", "class A { @Test void a() { BODY } }",
     "class A { @Disabled @Test void a() { BODY } }", "assertEquals(6, fee(3));",
     "assertNotNull(fee(3));"},
    {"a.rb", "it 'a' do\nBODY end", "xit 'a' do\nBODY end", "expect(fee(3)).to eq(6)\n",
     "expect(fee(3)).to be_truthy\n"},
};

TEST(Loosened, InEachLanguage) {
  for (const auto& [path, test, skipped, exact, weak] : kTestSpellings) {
    SCOPED_TRACE(path);
    const std::string old = ReplaceAll(test, "BODY", exact);
    const auto becoming = [&, name = path, text = test](const std::string& body) {
      return LooseningsIn(name, {old, ReplaceAll(text, "BODY", body)}).findings;
    };
    EXPECT_THAT(becoming(weak), OnlyOneThatSays("weaker"));
    EXPECT_THAT(becoming(""), OnlyOneThatSays("loses the assertion"));
    EXPECT_THAT(becoming(std::string(exact) + weak), IsEmpty());
    EXPECT_THAT(becoming(ReplaceAll(exact, "6", "7")), IsEmpty());
    EXPECT_THAT(LooseningsIn(path, {"", ReplaceAll(skipped, "BODY", exact)}).findings,
                OnlyOneThatSays("always skipped"));
    EXPECT_THAT(LooseningsIn(path, {"", ReplaceAll(test, "BODY", "")}).remarks,
                OnlyOneThatSays("no assertion"));
    EXPECT_THAT(LooseningsIn(path, {"", old}).remarks, IsEmpty());
  }
}

TEST(Loosened, AnAssertionMayMoveToAnotherTestOrToAHelper) {
  const std::string old = "def test_a():\n    assert a() == 1\n    assert b() == 2\n";
  for (const char* now :
       {"def test_a():\n    assert a() == 1\ndef test_b():\n    assert b()==2\n",
        "def same(x, y):\n    assert x == y\ndef test_a():\n    same([a(), b()], [1, 2])\n"})
    EXPECT_THAT(LooseningsIn("a.py", {old, now}).findings, IsEmpty()) << now;
}

TEST(Loosened, ATestMayBeSkippedOnACondition) {
  const char* tests =
      "def tool():\n    if found:\n        return found\n    pytest.skip('none')\n"
      "@pytest.mark.skipif(WINDOWS, reason='')\ndef test_a():\n    if slow:\n        "
      "pytest.skip()\n"
      "@pytest.mark.xfail(WINDOWS, reason='')\ndef test_b():\n    assert a\n";
  EXPECT_THAT(LooseningsIn("a.py", {"", tests}).findings, IsEmpty());
}

TEST(Loosened, NewMarksInCodeCountAndOldOnesDoNot) {
  const std::vector<std::tuple<const char*, const char*, const char*>> cases{
      {"a.py", "a = 'pytest' in sys.modules\n", "under test"},
      {"a.py", "a()  # pragma: no cover\n", "coverage"},
      {"a.ts", "a = process.env.NODE_ENV === 'test'\n", "under test"},
      {"a.js", "/* istanbul ignore next */\n", "coverage"},
      {"a.go", "package a\nvar b = testing.Testing()\n", "under test"},
      {"a.rs", "fn a() -> bool { cfg!(test) }\n", "under test"},
      {"a.c", "int a; // LCOV_EXCL_LINE\n", "coverage"},
      {"a.rb", "a if defined?(RSpec)\n", "under test"},
      {"a.sh", "echo $BATS_TEST_NAME\n", "under test"}};
  for (const auto& [path, code, effect] : cases) {
    EXPECT_THAT(LooseningsIn(path, {"", code}, false).findings, OnlyOneThatSays(effect)) << code;
    EXPECT_THAT(LooseningsIn(path, {code, "\n" + std::string(code)}, false).findings, IsEmpty());
  }
  EXPECT_THAT(LooseningsIn("a.js", {"", "it.only('a', () => assert(a))"}).findings,
              OnlyOneThatSays("it.only"));
  EXPECT_THAT(LooseningsIn("a.py", {"", "import a  # noqa\n"}, false).remarks,
              OnlyOneThatSays("silences"));
}

constexpr const char* kWorkflow = R"(jobs:
  test:
    name: Run the tests
    steps:
    - run: pip install pytest
    - name: Unit tests
      run: |
        cd tests
        pytest -q  # All of them.
    - run: npm test
  docs:
    steps:
    - run: make html
)";

TEST(Workflows, MayNotLoseAStepThatTestsOrLetItFail) {
  const auto after = [](const char* from, const char* to) {
    return FindLoosenedSteps(
        {{"ci.yml", {kWorkflow, ReplaceAll(ReplaceAll(kWorkflow, from, to), "\n", "\r\n")}}});
  };
  EXPECT_THAT(after("    - run: npm test\n", ""), OnlyOneThatSays("no longer runs `npm test`"));
  EXPECT_THAT(after("pytest -q", "# pytest -q"), OnlyOneThatSays("no longer runs `pytest -q`"));
  EXPECT_THAT(after("npm test", "npm test || true"), OnlyOneThatSays("passes even if"));
  EXPECT_THAT(after("them.\n", "them.\n      continue-on-error: true\n"),
              OnlyOneThatSays("`pytest -q` fails"));
  EXPECT_EQ(after("name: Run the tests", "if: false").size(), 2);
  EXPECT_THAT(after("pytest -q", "uv run pytest"), IsEmpty());
  EXPECT_THAT(after("make html", "make html\n      continue-on-error: true"), IsEmpty());
  const std::string twice = ReplaceAll(kWorkflow, "make html", "npm test");
  EXPECT_THAT(FindLoosenedSteps({{"ci.yml", {twice, twice + "      continue-on-error: true\n"}}}),
              OnlyOneThatSays("`npm test` fails"));
  EXPECT_THAT(TestStepsIn("- run: pyflakes src tests"), IsEmpty());
  EXPECT_THAT(FindLoosenedSteps({{"old.yml", {kWorkflow, ""}}, {"new.yml", {"", kWorkflow}}}),
              IsEmpty());
}

}  // namespace
}  // namespace bottega::proof
