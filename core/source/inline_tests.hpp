// Some languages, such as Rust, keep tests in their source files.
#pragma once

#include <string>
#include <string_view>

namespace bottega::source {

struct Parts {
  std::string code;
  std::string tests;  ///< The items at the top level that only tests use.
};

/// Each byte goes to one part. `code + tests` means the same as `text`.
Parts SplitSource(const std::string& path, std::string_view text);

/// A file with the code of one version, and the tests of another.
std::string Spliced(const std::string& path, std::string_view code_from,
                    std::string_view tests_from);

}  // namespace bottega::source
