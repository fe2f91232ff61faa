#pragma once

#include <cstdio>

#include <bottega/plugin.hpp>

namespace bottega::local {

/// Keeps out other threads and processes for as long as it lives.
class Lock {
 public:
  Lock(const sdk::Host& host, const std::string& path);

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace bottega::local
