#include "core/git/branches.hpp"

#include <gtest/gtest.h>

namespace bottega::git {
namespace {

TEST(FreeName, ANameThatNobodyHasStays) {
  EXPECT_EQ(FreeName("task/1", {"main", "task/10", "task/1-x", "tasks"}), "task/1");
}

TEST(FreeName, ATakenNameGetsTheFirstFreeNumber) {
  EXPECT_EQ(FreeName("task/1", {"task/1", "task/1-2"}), "task/1-3");
}

TEST(FreeName, TheFolderOfABranchIsTaken) {
  EXPECT_EQ(FreeName("task/1", {"task/1/mine"}), "task/1-2");
}

TEST(FreeName, NoNameLiesBelowABranch) {
  EXPECT_EQ(FreeName("task/1", {"task"}), "task-1");
  EXPECT_EQ(FreeName("atdd/cart/pay", {"atdd", "atdd-cart", "atdd-cart-pay"}), "atdd-cart-pay-2");
}

}  // namespace
}  // namespace bottega::git
