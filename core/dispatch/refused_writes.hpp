// The kernel tells only the job of a write that it refuses, so bottega reads that from the job's
// output.
#pragma once

#include <deque>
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

/// What to tell the user of the last error that `rules` explain. Empty if they explain none.
/// Mounts, a sandbox's too, refuse as a read-only file system, and Landlock as a lack of
/// permission.
std::string NoticeOfRefusedWrite(const std::deque<WriteError>& errors, const PathRules& rules,
                                 bool is_by_landlock, const fs::path& config_file);

}  // namespace bottega
