// The statements and functions of a source file, as the query code.scm finds them.
#pragma once

#include <boost/describe/enum.hpp>

#include "core/source/syntax.hpp"

namespace bottega::source {

/// Why no test has to run a statement.
BOOST_DEFINE_ENUM_CLASS(Exemption, kNone, kError, kLog, kPlatform, kTypes, kAbstract, kEntry)

/// kTrivial only leaves, or returns a constant.
enum class Role { kOrdinary, kTrivial, kLog, kErrorExit };

/// A small change to a statement, which a test should notice.
struct Mutation {
  Span span;
  std::string replacement;
};

/// A hash of code without its comments and layout.
using Fingerprint = std::size_t;

struct Statement {
  Span span;
  std::size_t line = 0;
  Fingerprint fingerprint = 0;  ///< Leaves out the statements inside this one.
  Fingerprint lead = 0;   ///< Of the code since the last statement, such as the label of a case.
  std::size_t depth = 0;  ///< How many statements are around this one.
  std::optional<std::size_t> function;  ///< The innermost one, as an index into the outline.

  Span probed;            ///< The part around which the probe goes.
  std::string placement;  ///< A key of Language::placements.
  Role role = Role::kOrdinary;
  Exemption exemption = Exemption::kNone;
  bool is_broken = false;        ///< It has a syntax error, or lies in one.
  bool is_unmeasurable = false;  ///< The language allows no probe there.
  bool is_test = false;
  std::vector<Mutation> mutations;  ///< The likeliest to tell something comes first.

  bool takes_probe() const { return !is_broken && !is_unmeasurable; }
};

struct Function {
  std::string name;  ///< Empty if it has none.
  std::size_t line = 0;
  Span body;
  std::string empty_body;  ///< A key of Language::bodies. Empty if its body cannot be replaced.
  Fingerprint fingerprint = 0;
  /// Its statements, those of inner functions included, as a range of indices into the outline.
  std::size_t first_statement = 0;
  std::size_t end_statement = 0;
};

struct Outline {
  std::vector<Statement> statements;  ///< In the order of the text.
  std::vector<Function> functions;
  std::vector<Span> inline_tests;  ///< Items at the top level that only tests use.
  std::size_t prelude_at = 0;
  Fingerprint code = 0;  ///< Of all but the tests.
  Fingerprint tests = 0;
};

Outline OutlineOf(const Syntax& syntax);
/// Nothing if the text cannot be parsed.
std::optional<Outline> OutlineOf(const Language& language, std::string_view text);

/// Whether two versions of a file differ only in comments, layout and inline tests. False where
/// that cannot be told.
bool HaveSameCode(const std::string& path, std::string_view one, std::string_view other);

}  // namespace bottega::source
