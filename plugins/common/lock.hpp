#pragma once

#include <cstdio>

#include <bottega/plugin.hpp>

namespace bottega::common {

/// Keeps other threads and processes from one `subject` for as long as it lives. Each subject is a
/// byte of the file at `path`, so those of other subjects do not wait.
class Lock {
 public:
  Lock(const sdk::Host& host, const std::string& path, const std::string& subject);

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace bottega::common
