// What the query tests.scm finds in a file: its tests, their assertions, and the marks that switch
// something off. Nothing here does I/O.
#pragma once

#include "core/source/syntax.hpp"

namespace bottega::proof {

/// A piece of code, and where it starts.
struct Snippet {
  std::string text;  ///< On one line.
  std::size_t line = 0;
};

struct Assertion : Snippet {
  bool is_exact = false;  ///< It compares with one value.
};

struct WrittenTest {
  std::string name;
  std::size_t line = 0;
  std::vector<Assertion> assertions;
  std::optional<Snippet> skip;  ///< What skips it always, or expects it to fail.
  std::string text;
};

struct TestMarks {
  std::vector<WrittenTest> tests;
  /// The functions that are no tests, but have assertions which a test may rely on.
  Strings checking_helpers;
  std::vector<Snippet> onlys;       ///< Each makes the runner pass over all other tests.
  std::vector<Snippet> under_test;  ///< Outside tests, code that asks whether a test runs it.
  std::vector<Snippet> uncovered;   ///< Marks that exempt code from coverage.
  std::vector<Snippet> silencers;   ///< Marks that silence a linter or a type checker.
};

/// In a file that is no test file, only its inline tests are tests. Empty if it cannot be parsed.
TestMarks MarksIn(const source::Language& language, std::string_view text, bool is_test_file);

}  // namespace bottega::proof
