#include <gmock/gmock.h>

#include "cli/terminal/activity_lines.hpp"
#include "core/system/amounts.hpp"
#include "core/system/text.hpp"

namespace bottega::cli {
namespace {

Strings LinesOf(const std::vector<TimedActivity>& activities, std::size_t columns) {
  Strings lines;
  for (const Styled& line : ActivityLines(activities, columns, 1000))
    lines.push_back(Painted(line, false));
  return lines;
}

std::vector<TimedActivity> TwoJobs() {
  return {{{.node = "2 買い物",
            .name = "implement",
            .model = "opus",
            .detail = "Bash: make 試験 ❤️ all",
            .tokens = 48200,
            .cost_usd = 1.2},
           134},
          {{.node = "3 Help", .name = "tests", .detail = "ok\x1b[2J\nnext"}, 4}};
}

TEST(ActivityLinesTest, LineUpByTheWidthOfCharacters) {
  EXPECT_THAT(LinesOf(TwoJobs(), 100),
              testing::ElementsAre(
                  "2 買い物  implement  opus  2m14s  48.2k tok  $1.20  Bash: make 試験 ❤️ all",
                  "3 Help    tests            4s                       ok next"));
}

TEST(ActivityLinesTest, NeverPassTheEdgeAndKeepRoomForTheAction) {
  for (std::size_t columns = 1; columns < 100; ++columns) {
    for (const std::string& line : LinesOf(TwoJobs(), columns))
      EXPECT_LE(DisplayWidth(line), columns) << line;
  }
  EXPECT_EQ(LinesOf(TwoJobs(), 46).front(), "2 買い物  implement  2m14s  Bash: make 試験 ❤…");
}

TEST(ActivityLinesTest, AWaitSaysWhenItEnds) {
  EXPECT_THAT(
      LinesOf({{{.name = "waiting", .detail = "for the limit", .until = 1090}, 0}}, 80).front(),
      testing::MatchesRegex(R"(waiting  0s  until ..:.. \(1m30s left\), for the limit)"));
}

TEST(StyledTest, OnlyItsOwnEscapesReachTheTerminal) {
  const Styled text{{"a\x1b[31mb\a", Style::kGood}};
  EXPECT_EQ(Painted(text, true), "\x1b[32mab\x1b[0m");
  EXPECT_EQ(Painted(text, false), "ab");
}

TEST(AmountsTest, NeitherAnUnknownCostNorASmallOneIsZero) {
  EXPECT_EQ(MoneyText(std::nullopt), "unknown");
  EXPECT_EQ(MoneyText(0.001), "<$0.01");
  EXPECT_EQ(MoneyText(0), "$0.00");
  EXPECT_EQ(CountText(999'999), "1.0M");
}

}  // namespace
}  // namespace bottega::cli
