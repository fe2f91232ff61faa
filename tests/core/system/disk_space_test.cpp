#include "core/system/disk_space.hpp"

#include <gtest/gtest.h>

namespace bottega {
namespace {

TEST(DiskSpaceTest, AFileCountsOnceAndOnlyIfAllItsNamesGo) {
  const TemporaryDirectory root;
  const fs::path folder = root.path() / "folder";
  fs::create_directory(folder);
  const std::int64_t empty = SpaceHeldBy(folder);
  WriteFile(folder / "file", std::string(kMebibyte, 'x'), Durability::kSynced);
  const std::int64_t full = SpaceHeldBy(folder);
  EXPECT_GT(full, empty);
  fs::create_hard_link(folder / "file", folder / "twin");
  EXPECT_EQ(SpaceHeldBy(folder), full);
  fs::create_hard_link(folder / "file", root.path() / "outside");
  EXPECT_EQ(SpaceHeldBy(folder), empty);
  EXPECT_EQ(SpaceHeldBy(root.path() / "missing"), 0);
}

TEST(DiskSpaceTest, AnAmountIsRoundedIntoItsUnit) {
  EXPECT_EQ(SpaceText(0), "0 bytes");
  EXPECT_EQ(SpaceText(48'200), "48 kB");
  EXPECT_EQ(SpaceText(999'500), "1 MB");
  EXPECT_EQ(SpaceText(6'040'000'000), "6.0 GB");
}

}  // namespace
}  // namespace bottega
