#include "core/proof/findings.hpp"

#include <gmock/gmock.h>

#include "core/proof/suite/suite_run.hpp"

namespace bottega::proof {
namespace {

using results::Outcome;

SuiteRun RunWith(int exit_code, const std::map<std::string, Outcome>& tests) {
  SuiteRun run{{.exit_code = exit_code}};
  for (const auto& [name, outcome] : tests) run.report.Add({"test_a.py"}, name, outcome);
  return run;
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

TEST(SuiteVerdict, ASuiteOfWhichNothingPassesIsRed) {
  const SuiteRun base = RunWith(2, {{"test_a.py", Outcome::kFailed}});
  EXPECT_TRUE(Judge(base, base, "").fails_on_base);
}

TEST(PlannedTests, AreTheNamesThatStartTheItemsUnderTheHeading) {
  const std::string plan =
      "- before.py\r\n\r\n#### tests That Change:\r\n\r\n1. **a b.py** is wrong, unlike `c.py`\r\n"
      "* `./d.py`: why\r\n- e.py.\r\n- f.py.bak\r\n<!--\r\n- hidden.py\r\n-->\r\n### Next\r\n- "
      "after.py\r\n";
  for (const char* name : {"a b.py", "d.py", "e.py"}) EXPECT_TRUE(IsPlanned(name, plan)) << name;
  for (const char* name : {"before.py", "c.py", "f.py", "hidden.py", "after.py"})
    EXPECT_FALSE(IsPlanned(name, plan)) << name;
}

TEST(Abridging, ManyFindingsBecomeOneThatStillRefuses) {
  Notices notices(kKeptTests);
  for (int number = 0; number < 50; ++number) notices.Add(std::to_string(number), "is gone", "");
  Proof proof = notices.Conclude({});
  Accept(proof.findings, {"9"}, "the plan", "");
  Abridge(proof);
  ASSERT_EQ(proof.findings.size(), 21);
  EXPECT_EQ(proof.findings.back().name, kKeptTests);
  EXPECT_FALSE(proof.findings.back().is_accepted());
}

}  // namespace
}  // namespace bottega::proof
