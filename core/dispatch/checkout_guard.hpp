// For a job that nothing keeps out of the user's checkouts: saves the uncommitted work there before
// the job, and finds out afterwards what changed.
#pragma once

#include <map>
#include <mutex>

#include "core/git/repository.hpp"
#include "core/system/reporter.hpp"

namespace bottega {

/// A file that differs from the last commit, or an ignored file or folder.
struct UncommittedEntry {
  bool is_ignored = false;
  std::uintmax_t size = 0;  ///< Of a folder, the number of its files.
  fs::file_time_type written;
  bool operator==(const UncommittedEntry&) const = default;
};

struct CheckoutState {
  fs::path checkout;
  std::string head;
  std::string stash;
  std::map<std::string, UncommittedEntry> entries;
  std::string saved_as;  ///< Empty if there was nothing to save.
};

/// The entries that are not ignored, split by whether they fit in `most_bytes`, smallest first.
struct FilesToSave {
  Strings saved;
  Strings too_large;
};
FilesToSave ChooseFilesToSave(const CheckoutState& state, std::uintmax_t most_bytes);

Strings WhatDiffers(const CheckoutState& before, const CheckoutState& after);

/// Several threads may use it at once.
class CheckoutGuard {
 public:
  explicit CheckoutGuard(const git::Repository& repository) : repository_(repository) {}

  /// Saves under refs/bottega/checkout/, unless the last save still holds.
  std::vector<CheckoutState> Save(Reporter& reporter);

  /// A sentence for each checkout that is no longer as `before` has it.
  Strings ChangesSince(const std::vector<CheckoutState>& before) const;

 private:
  const git::Repository& repository_;
  std::mutex mutex_;
  std::map<fs::path, CheckoutState> last_saved_;
};

}  // namespace bottega
