#include "core/node/stop_requests.hpp"

#include <random>

#include <fmt/format.h>

#include "core/system/json_file.hpp"

namespace bottega {
namespace {

constexpr const char* kRequestExtension = ".plea";

fs::path MailboxFolder(const git::Repository& repository, int number) {
  return repository.private_dir() / "listeners" / std::to_string(number);
}

fs::path LockOfMailbox(const fs::path& folder) { return folder.string() + ".lock"; }

fs::path AnswerTo(fs::path request) { return request.replace_extension(".answer"); }

}  // namespace

RequestOutcome SendRequest(const git::Repository& repository, const StopRequest& request) {
  const std::string name = fmt::format("{:08x}{}", std::random_device()(), kRequestExtension);
  std::vector<fs::path> sent;
  for (int number = 1; fs::exists(LockOfMailbox(MailboxFolder(repository, number))); ++number) {
    const fs::path folder = MailboxFolder(repository, number);
    if (!NodeLock::IsHeld(LockOfMailbox(folder))) continue;
    fs::create_directories(folder);
    WriteStored(sent.emplace_back(folder / name), request);
  }

  RequestOutcome outcome;
  for (const fs::path& file : sent) {
    while (fs::exists(file) && NodeLock::IsHeld(LockOfMailbox(file.parent_path()))) AwaitNextTry();
    if (const auto answer = ReadStored<RequestOutcome>(AnswerTo(file))) {
      outcome.listeners += answer->listeners;
      std::ranges::copy(answer->reached, std::back_inserter(outcome.reached));
    }
    fs::remove(file);
    fs::remove(AnswerTo(file));
  }
  return outcome;
}

Mailbox::Mailbox(const git::Repository& repository) {
  SilentReporter nobody;
  for (int number = 1; !lock_; ++number) {
    folder_ = MailboxFolder(repository, number);
    fs::create_directories(folder_);
    // Listed before the lock is taken: a request that comes after that is for this command.
    const auto earlier = Waiting();
    lock_ = NodeLock::Acquire(LockOfMailbox(folder_), nobody);
    if (!lock_) continue;
    for (const auto& [file, request] : earlier) fs::remove(file);
  }
}

std::map<fs::path, StopRequest> Mailbox::Waiting() const {
  std::map<fs::path, StopRequest> requests;
  for (const fs::path& file : ListDirectory(folder_)) {
    if (file.extension() != kRequestExtension) continue;
    if (const auto request = ReadStored<StopRequest>(file)) requests[file] = *request;
  }
  return requests;
}

void Mailbox::Answer(const fs::path& file, const Strings& reached) {
  WriteStored(AnswerTo(file), RequestOutcome{1, reached});
  fs::remove(file);
}

}  // namespace bottega
