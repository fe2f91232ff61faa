#include "core/proof/suite/verdict.hpp"

#include <gmock/gmock.h>

#include "core/proof/suite/cause.hpp"
#include "core/proof/suite/company.hpp"

namespace bottega::proof {
namespace {

using results::Outcome;
using testing::HasSubstr;
using testing::IsEmpty;

SuiteRun RunWith(int exit_code, const std::map<std::string, Outcome>& tests) {
  SuiteRun run{{.exit_code = exit_code}};
  for (const auto& [name, outcome] : tests) run.report.Add({"test_a.py"}, name, outcome);
  return run;
}

SuiteRun RunWithCounts(int failed, int passed) {
  std::map<std::string, Outcome> tests;
  for (int number = 0; number < failed + passed; ++number)
    tests["test_" + std::to_string(number)] = number < failed ? Outcome::kFailed : Outcome::kPassed;
  return RunWith(1, tests);
}

TEST(SuiteVerdict, OnlyTheSameFailuresWithTheSameEndingAreKnown) {
  const std::map<std::string, Outcome> tests{{"old_one", Outcome::kFailed},
                                             {"works", Outcome::kPassed}};
  const SuiteRun base = RunWith(1, tests);
  EXPECT_TRUE(Judge(base, base, "Mend old_ones, so that it works").passes());
  EXPECT_FALSE(Judge(base, base, "Mend old_one.").passes());
  EXPECT_FALSE(Judge(base, base, "Mend tests/test_a.py").passes());
  for (const SuiteRun& run :
       {RunWith(139, tests), RunWith(1, {}), RunWith(0, {}),
        RunWith(1, {{"old_one", Outcome::kFailed}, {"works", Outcome::kFailed}})}) {
    EXPECT_FALSE(Judge(run, base, "").passes());
    EXPECT_FALSE(Judge(run, base, "").fails_on_base);
  }
}

TEST(SuiteVerdict, AFailingCommandIsDoubtedUntilItsExcuseIsCertain) {
  const SuiteRun base = RunWithCounts(1, 3);
  SuiteRun run = base;
  EXPECT_THAT(DoubtsAbout(run, Judge(run, base, "")), testing::SizeIs(1));
  run.excuse = Excuse::kRefuted;
  EXPECT_FALSE(Judge(run, base, "").passes());
  run.excuse = Excuse::kCertain;
  run.exit_code = 2;
  EXPECT_TRUE(Judge(run, base, "").passes());
  EXPECT_THAT(DoubtsAbout(run, Judge(run, base, "")), IsEmpty());
}

TEST(SuiteVerdict, ManyKnownFailuresAreOverFiveAndOverATenth) {
  const auto is_doubted = [](int failed, int passed) {
    SuiteRun run = RunWithCounts(failed, passed);
    run.excuse = Excuse::kCertain;
    return !DoubtsAbout(run, Judge(run, run, "")).empty();
  };
  EXPECT_FALSE(is_doubted(5, 1));
  EXPECT_FALSE(is_doubted(6, 54));
  EXPECT_TRUE(is_doubted(6, 53));
}

TEST(SuiteVerdict, ASuiteOfWhichNothingPassesIsRed) {
  const SuiteRun unfound{{.found_no_tests = true, .has_test_files = true}};
  for (const SuiteRun& run : {RunWith(2, {{"test_a.py", Outcome::kFailed}}),
                              RunWith(0, {{"test_a", Outcome::kSkipped}}), unfound}) {
    EXPECT_FALSE(Judge(run, run, "").passes());
    EXPECT_TRUE(Judge(run, run, "").fails_on_base);
  }
}

TEST(SuiteVerdict, AProjectWithNoTestsIsSaidToHaveRunNone) {
  const SuiteRun run{{.exit_code = 5, .found_no_tests = true, .excuse = Excuse::kCertain}};
  EXPECT_TRUE(Judge(run, run, "").passes());
  EXPECT_THAT(Judge(run, run, "").what, HasSubstr("none were run"));
  EXPECT_FALSE(Judge(run, RunWith(0, {{"works", Outcome::kPassed}}), "").passes());
}

TEST(SuiteVerdict, ARunnerThatNamesOnlyFailuresCanBeMended) {
  EXPECT_TRUE(Judge(RunWith(0, {}), RunWith(1, {{"old_one", Outcome::kFailed}}), "").passes());
}

TEST(ErrorFinder, ShowsTheFirstErrorAndWhatIsMissing) {
  ErrorFinder finder;
  for (const char* line : {"one", "  ✓ throws a TypeError: not found", "two", "three", "four",
                           "\x1b[31mE   ModuleNotFoundError: No module named 'stamp'\r",
                           "cat: data/big.csv: No such file or directory"})
    finder.Take(line);
  for (int count = 0; count < 50; ++count) finder.Take("the build failed, error: later");
  ASSERT_EQ(finder.first_error().size(), 10);
  EXPECT_EQ(finder.first_error()[0], "two");
  EXPECT_EQ(finder.first_error()[3], "E   ModuleNotFoundError: No module named 'stamp'");
  for (const char* path : {"stamp.py", "data", "data/big.csv"}) EXPECT_TRUE(finder.Misses(path));
  for (const char* path : {"build", "named.py", ".env"}) EXPECT_FALSE(finder.Misses(path));
}

TEST(Company, IsHarmlessOnlyAfterTwoGreenRunsOverlapped) {
  const TemporaryDirectory folder;
  Company company(folder.path() / "company.json");
  const auto note = [&](int exit_code, std::int64_t began, std::int64_t ended) {
    company.NoteRun(
        {{.exit_code = exit_code, .had_company = true, .began_ms = began, .ended_ms = ended}});
  };
  note(0, 0, 100);
  note(1, 0, 100);
  note(0, 90, 190);
  EXPECT_FALSE(company.is_harmless());
  note(0, 10, 110);
  EXPECT_TRUE(Company(folder.path() / "company.json").is_harmless());
  company.NoteCollision();
  EXPECT_FALSE(company.is_harmless());
  EXPECT_FALSE(company.collides());
  company.NoteCollision();
  EXPECT_TRUE(company.collides());
}

}  // namespace
}  // namespace bottega::proof
