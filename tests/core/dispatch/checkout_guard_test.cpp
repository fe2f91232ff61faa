#include "core/dispatch/checkout_guard.hpp"

#include <gmock/gmock.h>

namespace bottega {
namespace {

using testing::ElementsAre;

TEST(CheckoutGuard, TheSmallestFilesAreSavedUpToTheBound) {
  const FilesToSave files = ChooseFilesToSave({.entries = {{"dump", {.size = 95}},
                                                           {"draft", {.size = 10}},
                                                           {"note", {.size = 1}},
                                                           {".env", {.is_ignored = true}},
                                                           {"clone/", {}}}},
                                              100);
  EXPECT_THAT(files.saved, ElementsAre("note", "draft"));
  EXPECT_THAT(files.too_large, ElementsAre("dump"));
}

TEST(CheckoutGuard, WhatCameWentOrChangedIsNamed) {
  const CheckoutState before{
      .entries = {{"same", {}}, {"edited", {.size = 1}}, {"data/", {.is_ignored = true}}}};
  const CheckoutState after{.head = "moved",
                            .entries = {{"same", {}}, {"edited", {.size = 2}}, {"new", {}}}};
  EXPECT_THAT(WhatDiffers(before, after), ElementsAre("HEAD", "data/", "edited", "new"));
}

}  // namespace
}  // namespace bottega
