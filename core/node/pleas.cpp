#include "core/node/pleas.hpp"

#include <random>

#include <fmt/format.h>

#include "core/system/json_file.hpp"

namespace bottega {
namespace {

constexpr const char* kPleaExtension = ".plea";

fs::path MailboxFolder(const git::Repository& repository, int number) {
  return repository.private_dir() / "listeners" / std::to_string(number);
}

fs::path LockOfMailbox(const fs::path& folder) { return folder.string() + ".lock"; }

fs::path AnswerTo(fs::path plea) { return plea.replace_extension(".answer"); }

}  // namespace

PleaOutcome Plead(const git::Repository& repository, const Plea& plea) {
  const std::string name = fmt::format("{:08x}{}", std::random_device()(), kPleaExtension);
  std::vector<fs::path> sent;
  for (int number = 1; fs::exists(LockOfMailbox(MailboxFolder(repository, number))); ++number) {
    const fs::path folder = MailboxFolder(repository, number);
    if (!NodeLock::IsHeld(LockOfMailbox(folder))) continue;
    fs::create_directories(folder);
    WriteStored(sent.emplace_back(folder / name), plea);
  }

  PleaOutcome outcome;
  for (const fs::path& file : sent) {
    while (fs::exists(file) && NodeLock::IsHeld(LockOfMailbox(file.parent_path()))) AwaitNextTry();
    if (const auto answer = ReadStored<PleaOutcome>(AnswerTo(file))) {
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
    lock_ = NodeLock::Acquire(LockOfMailbox(folder_), nobody);
  }
  // These were meant for an earlier command.
  for (const auto& [file, plea] : Waiting()) fs::remove(file);
}

std::map<fs::path, Plea> Mailbox::Waiting() const {
  std::map<fs::path, Plea> pleas;
  for (const fs::path& file : ListDirectory(folder_)) {
    if (file.extension() != kPleaExtension) continue;
    if (const auto plea = ReadStored<Plea>(file)) pleas[file] = *plea;
  }
  return pleas;
}

void Mailbox::Answer(const fs::path& file, const Strings& reached) {
  WriteStored(AnswerTo(file), PleaOutcome{1, reached});
  fs::remove(file);
}

}  // namespace bottega
