#include "core/forge/own_part.hpp"

#include <gtest/gtest.h>

namespace bottega {
namespace {

TEST(OwnPartTest, TheBodyStartsWithItsOwnWords) {
  EXPECT_EQ(WithOwnPart("", "Stopped.\nMore."),
            "Stopped. <!-- bottega:begin -->\nMore.\n<!-- bottega:end -->");
}

TEST(OwnPartTest, RefreshingKeepsWhatPeopleWroteAroundIt) {
  const std::string body = "Above.\r\n" + AsOwnPart("Old.\nText.") + "\r\nBelow.";
  EXPECT_EQ(WithOwnPart(body, "New."), "Above.\r\n" + AsOwnPart("New.") + "\r\nBelow.");
}

TEST(OwnPartTest, ABodyWithoutOneIsAddedTo) {
  EXPECT_FALSE(HasOwnPart("Mine."));
  EXPECT_EQ(WithOwnPart("Mine.\n", "New."), "Mine.\n\n" + AsOwnPart("New."));
}

TEST(OwnPartTest, AQuotedMarkDoesNotMoveTheBounds) {
  const std::string body = AsOwnPart("Old.\n<!-- bottega:end -->\nStill old.");
  EXPECT_EQ(WithOwnPart(body, "New."), AsOwnPart("New."));
}

}  // namespace
}  // namespace bottega
