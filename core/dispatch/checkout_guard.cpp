#include "core/dispatch/checkout_guard.hpp"

#include <set>

#include <fmt/core.h>

#include "core/git/trees.hpp"

namespace bottega {
namespace {

constexpr std::uintmax_t kMostMebibytesSaved = 100;

/// A folder goes by its first files, so that a large one costs no more than a small one.
UncommittedEntry EntryOfFolder(const fs::path& folder) {
  constexpr int kMostFilesLookedAt = 2000;
  UncommittedEntry entry{.is_ignored = true, .written = fs::file_time_type::min()};
  std::error_code gone;
  fs::recursive_directory_iterator file(folder, fs::directory_options::skip_permission_denied,
                                        gone);
  for (int seen = 0; seen < kMostFilesLookedAt && file != end(file); ++seen, file.increment(gone)) {
    ++entry.size;
    entry.written = std::max(entry.written, file->last_write_time(gone));
  }
  return entry;
}

/// A bare repository has no entries.
CheckoutState StateOfCheckout(const git::Git& checkout) {
  const Completed status = checkout.Attempt({"status", "--porcelain", "-z", "--no-renames",
                                             "--untracked-files=all", "--ignored=matching"},
                                            {.variables = {{"GIT_OPTIONAL_LOCKS", "0"}}});
  CheckoutState state{
      .checkout = checkout.directory(),
      .head = checkout.Ask({"rev-parse", "--verify", "--quiet", "HEAD"}).value_or(""),
      .stash = checkout.FindCommit("refs/stash").value_or("")};
  for (const std::string& record : Split(status.out, '\0')) {
    UncommittedEntry& entry = state.entries[record.substr(3)];
    entry.is_ignored = record.starts_with('!');
    const fs::path file = state.checkout / record.substr(3);
    if (entry.is_ignored && record.ends_with('/')) entry = EntryOfFolder(file);
    std::error_code gone;
    if (!fs::is_regular_file(fs::symlink_status(file, gone))) continue;
    entry.size = fs::file_size(file, gone);
    entry.written = fs::last_write_time(file, gone);
  }
  return state;
}

/// Gives the ref, if there was anything to save.
std::string SaveUncommitted(const git::Git& checkout, const CheckoutState& state,
                            Reporter& reporter) {
  const FilesToSave files = ChooseFilesToSave(state, kMostMebibytesSaved * kMebibyte);
  if (!files.too_large.empty()) {
    reporter.Warning(
        fmt::format("bottega saves at most {} MiB of your uncommitted files, so these "
                    "have no copy: {}",
                    kMostMebibytesSaved, Summarize(files.too_large)));
  }
  if (files.saved.empty() || state.head.empty()) return {};
  const std::string tree = git::TreeOfFiles(checkout, {.changed = files.saved});
  std::string ref = "refs/bottega/checkout/" + git::Abbreviated(tree);
  if (!checkout.FindCommit(ref)) git::SaveTree(checkout, ref, tree, state.head);
  return ref;
}

}  // namespace

FilesToSave ChooseFilesToSave(const CheckoutState& state, std::uintmax_t most_bytes) {
  std::multimap<std::uintmax_t, std::string> by_size;
  for (const auto& [path, entry] : state.entries) {
    const bool is_repository = path.ends_with('/');
    if (!entry.is_ignored && !is_repository) by_size.emplace(entry.size, path);
  }
  FilesToSave files;
  std::uintmax_t total = 0;
  for (const auto& [size, path] : by_size) {
    total += size;
    (total <= most_bytes ? files.saved : files.too_large).push_back(path);
  }
  return files;
}

Strings WhatDiffers(const CheckoutState& before, const CheckoutState& after) {
  std::set<std::string> paths;
  for (const auto& [one, other] : {std::pair{&before, &after}, std::pair{&after, &before}}) {
    for (const auto& [path, entry] : one->entries) {
      const auto counterpart = other->entries.find(path);
      if (counterpart == other->entries.end() || counterpart->second != entry) paths.insert(path);
    }
  }
  if (before.head != after.head) paths.insert("HEAD");
  if (before.stash != after.stash) paths.insert("the stash");
  return {paths.begin(), paths.end()};
}

std::vector<CheckoutState> CheckoutGuard::Save(Reporter& reporter) {
  const std::scoped_lock lock(mutex_);
  std::vector<CheckoutState> states;
  for (const fs::path& folder : std::set{repository_.checkout(), repository_.primary()}) {
    const git::Git checkout = repository_.git().In(folder);
    CheckoutState state = StateOfCheckout(checkout);
    CheckoutState& last = last_saved_[folder];
    const bool still_holds = state.entries == last.entries && state.head == last.head;
    state.saved_as = still_holds ? last.saved_as : SaveUncommitted(checkout, state, reporter);
    last = state;
    states.push_back(std::move(state));
  }
  return states;
}

Strings CheckoutGuard::ChangesSince(const std::vector<CheckoutState>& before) const {
  Strings changes;
  for (const CheckoutState& earlier : before) {
    const Strings paths =
        WhatDiffers(earlier, StateOfCheckout(repository_.git().In(earlier.checkout)));
    if (paths.empty()) continue;
    std::string& change = changes.emplace_back(
        fmt::format("{} changed in {}", Summarize(paths), earlier.checkout.string()));
    if (!earlier.saved_as.empty())
      change += "; your uncommitted work from before is saved as " + earlier.saved_as;
  }
  return changes;
}

}  // namespace bottega
