#include "core/campaign/children.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"

namespace bottega::campaign {
namespace {

std::string RefusalOfChildren(const std::vector<Child>& children) {
  return RefusalOf([&] { CheckedChildren(children); });
}

TEST(Children, ASiblingMayBeNamedInAnyCaseAndSpacing) {
  const auto children = CheckedChildren(
      {{.title = "Pay", .after = {" ÜBER  uns", "über uns"}}, {.title = "Über uns\r\n"}});
  EXPECT_EQ(children.at(0).after, Strings{"Über uns"});
}

TEST(Children, WhatCouldNotRunIsRefusedWithItsCause) {
  using testing::HasSubstr;
  EXPECT_THAT(RefusalOfChildren({}), HasSubstr("0 children"));
  EXPECT_THAT(RefusalOfChildren({{" "}}), HasSubstr("title is empty"));
  EXPECT_THAT(RefusalOfChildren({{"Cart", std::string(kMaxDescriptionBytes + 1, 'x')}}),
              HasSubstr("over 60000 bytes"));
  EXPECT_THAT(RefusalOfChildren({{"Cart"}, {"CART"}}), HasSubstr("stands twice"));
  EXPECT_THAT(RefusalOfChildren({{"Cart", "", {"Pay"}}}), HasSubstr("not in the list"));
  EXPECT_THAT(RefusalOfChildren({{"Cart", "", {"Cart"}}, {"Pay"}}),
              HasSubstr("could never start: Cart\n"));
}

}  // namespace
}  // namespace bottega::campaign
