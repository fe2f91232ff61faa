#include "core/config/frozen.hpp"

#include <gtest/gtest.h>

namespace bottega {
namespace {

TEST(FrozenSettings, OnlyThoseThatProveWorkMakeADifference) {
  const Frozen frozen = ProvingSettings({.test_cmd = "make test"});
  EXPECT_EQ(DifferenceOf(frozen, ProvingSettings({.test_cmd = "make test", .setup_cmd = "make"})),
            "");
  EXPECT_EQ(DifferenceOf(frozen, ProvingSettings({.quick_test_cmd = "true"})),
            "  quick_test_cmd: was not set, is now \"true\"\n"
            "  test_cmd: was \"make test\", is now not set");
}

TEST(FrozenSettings, EachCheckIsFrozen) {
  EXPECT_EQ(DifferenceOf(ProvingSettings({.checks = {{"lint", "ruff ."}}}), ProvingSettings({})),
            "  checks.lint: was \"ruff .\", is now not set");
}

TEST(FrozenSettings, OneThatComesOrGoesIsADifference) {
  EXPECT_EQ(DifferenceOf({{"old", "1"}}, {{"new", "2"}}),
            "  new: was not set, is now 2\n  old: was 1, is now not set");
}

}  // namespace
}  // namespace bottega
