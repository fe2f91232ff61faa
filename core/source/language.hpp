// A programming language, as its folder in profiles/languages describes it. docs/languages.md has
// the format.
#pragma once

#include <map>

#include <boost/describe/class.hpp>

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega::source {

/// A replacement for the body of a function.
struct EmptyBody {
  std::string change;  ///< It goes on from the function's name: "returns 0".
  std::string text;
};
BOOST_DESCRIBE_STRUCT(EmptyBody, (), (change, text))

struct Language {
  std::string grammar;     ///< Its folder among the npm packages.
  std::string like;        ///< The language whose settings and queries this one adds to.
  Strings files;           ///< Globs.
  Strings interpreters;    ///< Programs that the first line of a script may name.
  Strings platform_files;  ///< Globs of files that are built only on some platforms.
  /// C's macros confuse any parser, so there a syntax error does not show that a file is broken.
  bool has_macros = false;
  Strings hidden;  ///< Expressions whose first group the parser is not shown, such as those macros.

  std::string probe;
  std::string prelude;
  std::string appendix;
  std::map<std::string, std::string> escapes;  ///< For each character that a string cannot hold.
  std::map<std::string, std::string> placements;
  std::map<std::string, std::vector<EmptyBody>> bodies;
  std::map<std::string, std::string> swaps;  ///< For each operator, the one that a mutant has.

  // No file holds these.
  std::string name;
  std::vector<fs::path> folders;  ///< Its own, and then those of the languages that it is like.

  /// Languages of one family run together, and record their probes in the same way.
  std::string family() const { return folders.back().filename(); }
};
BOOST_DESCRIBE_STRUCT(Language, (),
                      (grammar, like, files, interpreters, platform_files, has_macros, hidden,
                       probe, prelude, appendix, escapes, placements, bodies, swaps))

const std::vector<Language>& Languages();

/// Going by the file's name or, if that has no extension, by the first line of `text`. Null for a
/// language that bottega does not know.
const Language* LanguageOf(const std::string& path, std::string_view text = {});

}  // namespace bottega::source
