// Finds the cause of a failure in a command's output, by the signs in profiles/errors.json.
#pragma once

#include "core/git/git.hpp"

namespace bottega::proof {

/// Takes a log line by line.
class ErrorFinder {
 public:
  void Take(std::string_view line);

  /// The first error, with the lines around it. Empty when no line looks like an error.
  const Strings& first_error() const { return first_error_; }
  /// Whether the log complains that something is missing.
  bool misses_anything() const { return !complaints_.empty(); }
  /// Whether one of those complaints names this file or folder, or the module that it holds.
  bool Misses(const fs::path& path) const;

 private:
  Strings before_;
  Strings first_error_;
  Strings complaints_;
};

/// The first error in a log or, if none stands out, its last lines. Empty when the log is gone.
std::string CauseInLog(const fs::path& log);

/// What git ignores in the user's checkout, `test_checkout` lacks, and the log complains of.
Strings LackedFiles(const git::Git& checkout, const fs::path& test_checkout, const fs::path& log);

}  // namespace bottega::proof
