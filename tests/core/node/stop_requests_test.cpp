#include "core/node/stop_requests.hpp"

#include <future>

#include "core/system/json_file.hpp"
#include "support/fake_node.hpp"

namespace bottega {
namespace {

using MailboxTest = RunTest;

TEST_F(MailboxTest, ARequestToAnEarlierCommandStopsNothing) {
  const fs::path folder = repository_.private_dir() / "listeners/1";
  fs::create_directories(folder);
  WriteStored(folder / "old.plea", StopRequest{});
  EXPECT_TRUE(Mailbox(repository_).Waiting().empty());
}

TEST_F(MailboxTest, ARequestThatComesAsTheCommandStartsIsHeard) {
  for (int round = 0; round < 20; ++round) {
    auto sent = std::async(std::launch::async, [&] {
      while (!NodeLock::IsHeld(repository_.private_dir() / "listeners/1.lock")) {
      }
      return SendRequest(repository_, {});
    });
    const Mailbox mailbox(repository_);
    while (sent.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
      for (const auto& [file, request] : mailbox.Waiting()) Mailbox::Answer(file, {"cart"});
    }
    ASSERT_EQ(sent.get().reached, Strings{"cart"});
  }
}

}  // namespace
}  // namespace bottega
