#include "core/campaign/listing.hpp"

#include <future>

#include <gtest/gtest.h>

namespace bottega::campaign {
namespace {

TEST(Listing, AChildThatIsFiledDuringAListingOutlastsASecondOneThatBeginsMeanwhile) {
  Listing listing;
  const Entry child{.issue = {.id = "2"}};
  std::future<void> second;
  listing.Replace([&] {
    listing.Put(child);
    second = std::async(std::launch::async, [&] {
      listing.Replace([&] {
        Forest later;
        later.Put(child);
        return later;
      });
    });
    second.wait_for(std::chrono::milliseconds(50));
    return Forest();
  });
  second.get();
  EXPECT_TRUE(listing.Read([](const Forest& forest) { return forest.Find("2") != nullptr; }));
}

}  // namespace
}  // namespace bottega::campaign
