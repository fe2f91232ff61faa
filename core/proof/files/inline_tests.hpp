// Rust keeps tests in its source files.
#pragma once

#include <string>
#include <string_view>

namespace bottega::proof {

struct Source {
  std::string code;
  std::string tests;  ///< The top-level items that have #[cfg(test)] or #[test].
};

/// Each byte goes to one part. `code + tests` means the same as `text`.
Source SplitSource(std::string_view text);

/// A file with the code of one version, and the tests of another.
std::string Spliced(std::string_view code_from, std::string_view tests_from);

}  // namespace bottega::proof
