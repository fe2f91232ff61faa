#pragma once

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega::task {

/// Shortens ids for hints, among the tasks of one repository as they are now.
class ShortNames {
 public:
  /// `directory` is that of any of those tasks.
  explicit ShortNames(const fs::path& directory);

  /// The fewest words of its title, from the first and at least two, that name no other work.
  std::string Of(const std::string& id) const;

 private:
  Strings names_;
};

}  // namespace bottega::task
