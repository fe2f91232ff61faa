#include "core/results/formats.hpp"

#include <gmock/gmock.h>

#include "core/results/overlap.hpp"

namespace bottega::results {
namespace {

/// "+name" for a pass, "-name" for a failure, "?name" for a skip and "!name" for what did not load.
Strings ResultsOf(const Report& report) {
  Strings results;
  for (const results::Test& test : report.tests()) {
    const char sign = test.did_not_load ? '!' : "+-?"[static_cast<int>(test.outcome)];
    results.push_back(sign + report.NameOf(test));
  }
  return results;
}

Strings ResultsIn(Format format, const std::string& text) { return ResultsOf(Read(format, text)); }

Strings PrintedTapIn(const std::string& text, const Report& other = {}) {
  return ResultsOf(WithoutEchoes(Read(Format::kTap, text), other));
}

Hearing HearingOf(Format format, const std::string& text) {
  const auto reader = OutputReader(format);
  for (const std::string& line : Split(text, '\n')) reader->Take(line);
  reader->Finish();
  return reader->hearing();
}

bool AreTheSameTest(const std::string& name, const std::string& other, const Group& group = {}) {
  Report before;
  Report after;
  before.Add({}, name, Outcome::kPassed);
  after.Add(group, other, Outcome::kPassed);
  return Counterparts(before, after)[0] != nullptr;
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
                      "ok  \tshop/a\t0.01s\nFAIL\tshop/b [build failed]\nFAIL\n"),
            (Strings{"+shop/a::TestA", "!shop/b"}));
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

TEST(ResultFormats, AFailureOfAJunitSuiteItself) {
  EXPECT_EQ(ResultsIn(Format::kFile, R"(<testsuites><testsuite name="S"><error/></testsuite>
      <testsuite name="T"><testcase name="a"/><failure/></testsuite></testsuites>)"),
            (Strings{"!S::(the suite itself)", "+T::a", "-T::(the suite itself)"}));
}

TEST(ResultFormats, WhatGoogleTestOnlyListsDidNotRun) {
  EXPECT_EQ(ResultsIn(Format::kFile, R"(<testsuites name="AllTests"><testsuite name="S">
      <testcase name="Listed" line="3"/><testcase name="Ran" status="run"/></testsuite></testsuites>)"),
            Strings{"+S::Ran"});
}

TEST(ResultFormats, NothingInAYamlBlockIsAResult) {
  const std::string tap =
      "1..2\nnot ok 1 - a\n  ---\n  got: |\n    ...\n    ok 1 - deep\n\n  ---\nok 2 - flush\n"
      "Bail out!\n1..9\n  ...\nok 2 - b\n";
  EXPECT_EQ(ResultsIn(Format::kFile, tap), (Strings{"-a", "+b"}));
  EXPECT_EQ(PrintedTapIn(tap), (Strings{"-a", "+b"}));
}

TEST(ResultFormats, PrintedTapIsAPlanAndItsResults) {
  EXPECT_EQ(PrintedTapIn("make: hello\n1..2\nok 1 a in 3ms\nnoise\nnot ok 2 b\nok 3 stray\n"
                         "TAP version 13\n# name\nok 1 - c # SKIP\n\n1..1\n"),
            (Strings{"+a", "-b", "?c"}));
  for (const char* text : {"not ok 1 - a\n", "1..3\nnot ok 1 - a\n", "ok\n1..1\n", "Bail out!\n",
                           "1..2 is a range\nok 1\nok 2\n", "ok 2 a\nok 5 b\n1..2\n"})
    EXPECT_EQ(PrintedTapIn(text), Strings{}) << text;
}

TEST(ResultFormats, ALostPackageSurvivesBeingStoredAndAppended) {
  Report report = Read(Format::kGo, "--- PASS: TestA (0.01s)\nok  \ta\t0.1s\n");
  std::string stored;
  WriteRecords(Read(Format::kGo, "FAIL\tb [setup failed]\n"),
               [&](std::string_view line) { stored += line; });
  report.Append(Read(Format::kRecords, stored));
  EXPECT_EQ(ResultsOf(report), (Strings{"+a::TestA", "!b"}));
}

TEST(ResultFormats, GosCacheIsNoEvidence) {
  EXPECT_THROW(Read(Format::kGo, "--- PASS: TestA (0.01s)\nok  \ta\t(cached)\n"), Damaged);
}

TEST(ResultFormats, NoTestsIsNotTheSameAsNoNames) {
  const std::string no_files = "?   \ta\t[no test files]\n";
  EXPECT_EQ(HearingOf(Format::kGo, "hello\n"), Hearing::kNothing);
  EXPECT_EQ(HearingOf(Format::kGo, no_files), Hearing::kAll);
  EXPECT_EQ(HearingOf(Format::kGo, "ok  \tb\t0.1s\n" + no_files), Hearing::kPart);
  EXPECT_EQ(HearingOf(Format::kCargo, "running 0 tests\ntest result: ok.\n"), Hearing::kAll);
  EXPECT_EQ(HearingOf(Format::kCargo, "running 1 test\n.\ntest result: ok.\n"), Hearing::kPart);
}

TEST(ResultFormats, CargoWithTrybuild) {
  EXPECT_EQ(ResultsIn(Format::kCargo,
                      "running 2 tests\ntest tests/ui/a.rs ... ok\ntest ui ... ok\n"
                      "test printed ... FAILED\ntest b ... ok\ntest result: ok.\n"),
            (Strings{"+ui", "+b"}));
}

TEST(ResultFormats, NextestBeforeTheDocTests) {
  const std::string run = R"(    Starting 2 tests across 1 binary (1 test skipped)
  TRY 1 FAIL [   0.003s] (───) shop t::shaky
  TRY 2 PASS [   0.003s] (1/2) shop t::shaky
        FAIL [   0.004s] (2/2) shop::cart known
    running 1 test
    test known ... FAILED
    test result: FAILED. 0 passed; 1 failed
     Summary [   0.010s] 2 tests run: 1 passed (1 flaky), 1 failed, 1 skipped
        FAIL [   0.004s] (2/2) shop::cart known
error: test run failed
running 1 test
test src/lib.rs - f (line 1) ... ok
test result: ok. 1 passed
)";
  EXPECT_EQ(ResultsIn(Format::kCargo, run),
            (Strings{"-shop::cart::known", "+shop::t::shaky", "+src/lib.rs::f (doc)"}));
  EXPECT_TRUE(Read(Format::kCargo, run).tests()[1].was_retried);
  EXPECT_EQ(ResultsIn(Format::kCargo, ReplaceAll(run, "2 tests run", "3 tests run")), Strings{});
}

TEST(ResultOverlap, AGoogleTestThatCtestNamesCountsOnce) {
  Report ctest;
  for (const char* name : {"All/Fee.Positive/(1, 2)", "Typed.Works<int>", "Shop.Later", "whole"})
    ctest.Add({}, name, Outcome::kPassed);
  Report own;
  own.Add({.name = "All/Fee"}, "Positive/14", Outcome::kPassed);
  own.Add({.name = "Typed/0"}, "Works", Outcome::kPassed);
  own.Add({.name = "Shop"}, "DISABLED_Later", Outcome::kSkipped);
  own.Add({.name = "Shop"}, "Other", Outcome::kPassed);
  EXPECT_EQ(ResultsOf(WithoutThoseNamedIn(own, ctest)), Strings{"+Shop::Other"});
}

TEST(ResultOverlap, TapThatRepeatsAHookedRunnerCountsOnce) {
  Report hooked;
  hooked.Add({"a.js", "cart"}, "adds", Outcome::kPassed);
  for (const std::string name : {"cart adds", "a.js > cart > adds", "a › adds"})
    EXPECT_EQ(PrintedTapIn("ok 1 - " + name + "\n1..1\n1..1\nok 1 own\n", hooked), Strings{"+own"});
}

TEST(ResultCounterparts, ANameMayDifferInEachRun) {
  const std::map<std::string, std::string> same{
      {"has 19e2580b-0c1d-4e5f-8a9b-0123456789ab", "has 00000000-1111-4222-b333-abcdefabcdef"},
      {"builds 3fa9c1e twice", "builds 1234567 twice"},
      {"is <Cart at 0x7f3a2c001230>", "is <Cart at 0x7f00aa0045f0>"},
      {"at 2027-01-02T16:14:29.120Z", "at 2027-01-03T00:00:01.007Z"},
      {"since 1798906469000", "since 1798906471123"},
      {"serves localhost:40123", "serves localhost:8931"},
      {"on port 40123", "on port 39001"},
      {"reads /tmp/shop-Ab3xYz/a.txt well", "reads /tmp/shop-Qq91mN/a.txt well"},
      {"[1] red", "[1] green"}};
  for (const auto& [name, other] : same) {
    EXPECT_TRUE(AreTheSameTest(name, other)) << name;
    EXPECT_FALSE(AreTheSameTest(name, other, {"elsewhere"})) << name;
  }
  const std::map<std::string, std::string> different{{"handles 1 item", "handles 2 items"},
                                                     {"answers 404", "answers 500"},
                                                     {"in the year 2020", "in the year 2021"},
                                                     {"sums 1000000", "sums 2000000"},
                                                     {"reads /etc/a", "reads /etc/b"},
                                                     {"adds 3fa9c1e", "drops 3fa9c1f"},
                                                     {"[1] red", "[2] blue"}};
  for (const auto& [name, other] : different) EXPECT_FALSE(AreTheSameTest(name, other)) << name;
}

}  // namespace
}  // namespace bottega::results
