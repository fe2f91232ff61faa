#include "core/results/formats.hpp"

#include <gmock/gmock.h>

namespace bottega::results {
namespace {

/// "+name" for a pass, "-name" for a failure and "?name" for a skip.
Strings ResultsIn(Format format, const std::string& text) {
  const Report report = Read(format, text);
  Strings results;
  for (const results::Test& test : report.tests())
    results.push_back("+-?"[static_cast<int>(test.outcome)] + report.NameOf(test));
  return results;
}

TEST(ResultFormats, JunitAtAnyDepthWithControlCharacters) {
  EXPECT_EQ(ResultsIn(Format::kFile,
                      "\xEF\xBB\xBF\r\n"
                      R"(<testsuites><testsuite name="S">
      <testcase name="a &amp; b"/><testsuite name="T"><testcase name="c"><error>)"
                      "\x1b"
                      R"(</error></testcase>
      </testsuite><testcase classname="C" name="d" status="notrun"/></testsuite></testsuites>)"),
            (Strings{"+S::a & b", "-T::c", "?C::d"}));
}

TEST(ResultFormats, TapWithSubtestsDirectivesAndYaml) {
  EXPECT_EQ(ResultsIn(Format::kFile,
                      "    ok 1 - inner\n    1..1\nnot ok 1 - outer\n  ---\n"
                      "  not ok 7\n  ...\nnot ok 2 a \\# b # todo later\nok\nokay\n1..3\n"),
            (Strings{"+inner", "-outer", "?a \\# b", "+test 3"}));
}

TEST(ResultFormats, WhatCannotBeBelievedIsDamaged) {
  for (const char* text : {"", "all is well", "<html/>", "<testsuite><testcase>", "1..2\nok 1\n",
                           "1..0\nBail out!\n", R"(<testsuite errors="1"><testcase/></testsuite>)"})
    EXPECT_THROW(Read(Format::kFile, text), Damaged) << text;
  for (const char* text : {"", "bottega-results 1\npassed\t\t\ta\n", "bottega-results 2\nend\n"})
    EXPECT_THROW(Read(Format::kRecords, text), Damaged) << text;
}

TEST(ResultFormats, GoNamesAPackageThatDoesNotBuild) {
  EXPECT_EQ(ResultsIn(Format::kGo,
                      "--- FAIL: Printed (0.00s)\nx--- PASS: TestA (0.01s)\n"
                      "ok  \tshop/a\t(cached)\nFAIL\tshop/b [build failed]\nFAIL\n"),
            (Strings{"+shop/a::TestA", "-shop/b"}));
}

TEST(ResultFormats, CargoGivesAllNamesOrNone) {
  const std::string whole =
      "  Running tests/a.rs (target/a-1)\nrunning 2 tests\ntest m::b - should panic ... ok\n"
      "test src/lib.rs - f (line 3) ... ignored\ntest result: ok. 1 passed\n";
  EXPECT_EQ(ResultsIn(Format::kCargo, whole),
            (Strings{"+tests/a.rs::m::b", "?src/lib.rs::f (doc)"}));
  EXPECT_EQ(ResultsIn(Format::kCargo, whole + "running 1 test\n.\ntest result: ok.\n"), Strings{});
  EXPECT_EQ(ResultsIn(Format::kCargo, "running 1 test\n"),
            Strings{"-(a test program that ended early)"});
}

TEST(ResultFormats, CargoWithATestsOwnOutput) {
  EXPECT_EQ(
      ResultsIn(Format::kCargo,
                "running 2 tests\nname? test a ... ok\ntest b ... hello\nok\ntest result: ok.\n"),
      (Strings{"+a", "+b"}));
  EXPECT_EQ(StemOf("GET /users lists"), "GET /users lists");
}

TEST(ResultFormats, CtestWithWideNumbers) {
  EXPECT_EQ(ResultsIn(Format::kCtest,
                      " 1/12 Test  #1: a b ......   Passed    0.01 sec\n"
                      " 2/12 Test #12: c ........***Timeout   9.00 sec\n"
                      " 3/12 Test  #3: d ........***Not Run (Disabled)   0.00 sec\n"),
            (Strings{"+a b", "-c", "?d"}));
}

TEST(ResultCounterparts, ATestMayMoveButEachStandsForOne) {
  Report before;
  Report after;
  for (const char* file : {"a", "b", "c"}) before.Add({file}, "same", Outcome::kPassed);
  before.Add({"a"}, "with[0x1]", Outcome::kPassed);
  after.Add({"moved"}, "same", Outcome::kPassed);
  after.Add({"a"}, "same", Outcome::kSkipped);
  after.Add({"a"}, "with[0x2]", Outcome::kPassed);
  const auto found = Counterparts(before, after);
  EXPECT_EQ(found[0], &after.tests()[1]);
  EXPECT_EQ(found[3], &after.tests()[2]);
  EXPECT_EQ(std::ranges::count(found, nullptr), 1);
}

}  // namespace
}  // namespace bottega::results
