#include "core/proof/findings.hpp"

#include <gmock/gmock.h>

namespace bottega::proof {
namespace {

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
