// The kernel tells only the job of a write that it refuses, so bottega reads that from the job's
// output.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "core/process/path_rules.hpp"

namespace bottega {

/// An error message that may be about a refused write.
struct WriteError {
  std::string line;
  std::string path;  ///< Absolute. Empty if the message names none.
  /// It says "read-only file system", and not just "permission denied", which has many causes.
  bool says_read_only = false;
};

/// Takes output in pieces of any size, in bounded memory, and keeps the last few such messages.
class WriteErrorFinder {
 public:
  void Take(std::string_view bytes);
  std::deque<WriteError> Finish();

 private:
  void SearchUpTo(std::size_t end);

  std::string window_;
  std::size_t searched_ = 0;
  std::deque<WriteError> errors_;
};

/// Of the errors that `rules` explain, the last one. One with a path comes before one without.
std::optional<WriteError> RefusedWriteAmong(const std::deque<WriteError>& errors,
                                            const PathRules& rules);

std::string NoticeOf(const WriteError& refused, const fs::path& config_file);

}  // namespace bottega
