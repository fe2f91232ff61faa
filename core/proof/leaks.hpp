// Finds secrets in what would be pushed.
#pragma once

#include "core/git/changes.hpp"
#include "core/git/unpushed.hpp"
#include "core/system/masker.hpp"

namespace bottega::proof {

/// Whether a file of one of `commits` contains `value`, which is then no secret.
bool IsTrackedIn(const git::Git& git, const Strings& commits, const std::string& value);

/// Each answer is a list of sentences that name the variable and the place, and never the value.
class LeakSearch {
 public:
  /// Values that the files of `bases` contain do not count.
  LeakSearch(const git::Git& git, Masker secrets, const Strings& bases);

  /// In the names and contents that `changes` bring, whatever their size.
  Strings InFiles(const std::vector<git::Change>& changes) const;
  /// `range` is as rev-list takes it.
  Strings InMessages(const Strings& range) const;

 private:
  /// The variables whose values are in a blob. A large one comes without its bytes.
  Strings VariablesIn(const std::string& blob, std::optional<std::string_view> bytes) const;

  const git::Git& git_;
  Masker secrets_;
};

/// In any file or message of those commits.
Strings LeaksIn(const git::Git& git, const Masker& secrets, const git::Unpushed& unpushed);

/// The last look before `commit` is pushed. Refuses if that would publish a secret.
void RequireNoLeak(const git::Git& git, const Masker& secrets, const std::string& commit);

}  // namespace bottega::proof
