#pragma once

#include <string>

namespace bottega {

/// Where the core tells the user what is going on. It prints nothing itself.
class Reporter {
 public:
  virtual ~Reporter() = default;
  virtual void Progress(const std::string& message) = 0;
  virtual void Warning(const std::string& message) = 0;
};

}  // namespace bottega
