// For tests of what the user is told.
#pragma once

#include <functional>

#include "core/system/error.hpp"
#include "core/system/reporter.hpp"
#include "core/system/text.hpp"

namespace bottega {

/// The message and hint with which `action` is refused. Any other error passes through.
inline std::string RefusalOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kRefused) throw;
    return std::string(error.what()) + "\nhint: " + error.hint();
  }
  return "(not refused)";
}

struct RecordingReporter : Reporter {
  void Progress(const std::string& line) override { lines.push_back(line); }
  void Warning(const std::string& line) override { lines.push_back(line); }

  Strings lines;
};

}  // namespace bottega
