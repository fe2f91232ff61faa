// Runs short helper programs, such as git. Agents and tests run under a keeper: see supervise.hpp.
#pragma once

#include <string>

#include "core/system/descriptor.hpp"
#include "core/system/environment.hpp"
#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega {

struct Command {
  Strings argv;
  std::string cwd;
  Environment environment = CurrentEnvironment();
  std::string input;
  double timeout_seconds = 0;  ///< 0 for none.
  /// Whether an interrupt ends it. Off for the quick steps that save work on the way out.
  bool interruptible = false;
  Sink on_output;  ///< If set, it takes stdout instead of Completed::out.
};

struct Completed {
  int exit_code = 0;  ///< 128 + N when signal N ended it.
  bool timed_out = false;
  std::string out;
  std::string err;

  bool ok() const { return exit_code == 0; }
};

/// Throws when the program cannot start, or when an interrupt ended it.
Completed RunCommand(const Command& command);

/// Copies a file, or a folder with all that is in it, as it is. `copy` must not exist.
void CopyTree(const fs::path& original, const fs::path& copy);

}  // namespace bottega
