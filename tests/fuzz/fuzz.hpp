// What every fuzz target shares. A target defines Fuzz, and includes this once.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace bottega {

/// An exception that leaves it is a finding, like a crash.
void Fuzz(std::string_view input);

inline void Require(bool holds, const std::string& complaint) {
  if (holds) return;
  std::fprintf(stderr, "error: %s\n", complaint.c_str());
  std::abort();
}

}  // namespace bottega

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  bottega::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
