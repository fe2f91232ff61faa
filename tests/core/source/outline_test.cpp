#include "core/source/outline.hpp"

#include <gmock/gmock.h>

#include "core/source/inline_tests.hpp"
#include "core/source/instrument.hpp"
#include "core/system/json_file.hpp"

namespace bottega::source {
namespace {

/// For each line on which a statement starts: "run" if a test has to run it, or else why not.
std::map<std::size_t, std::string> DemandsOf(const std::string& path, const std::string& text) {
  const Outline outline = OutlineOf(*LanguageOf(path), text).value();
  std::map<std::size_t, std::string> demands;
  for (const Statement& statement : outline.statements) {
    std::string& demand = demands[statement.line];
    demand = statement.exemption == Exemption::kNone ? "run" : sdk::NameOf(statement.exemption);
    if (!statement.takes_probe()) demand = "unmeasured";
    if (statement.is_test) demand = "test";
  }
  return demands;
}

/// A line of `text` that has a statement ends in a comment such as "<-run". The last statement on
/// the line counts.
void ExpectDemands(const std::string& path, const std::string& text) {
  std::map<std::size_t, std::string> expected;
  for (std::size_t number = 1; const std::string& line : Split(text, '\n')) {
    if (Contains(line, "<-")) expected[number] = line.substr(line.find("<-") + 2);
    ++number;
  }
  EXPECT_EQ(DemandsOf(path, text), expected) << path;
  const std::string saved_on_windows = std::string(kByteOrderMark) + ReplaceAll(text, "\n", "\r\n");
  if (!path.ends_with(".sh")) {
    EXPECT_EQ(DemandsOf(path, saved_on_windows), expected) << path;
  }
}

TEST(Outline, OfPython) {
  ExpectDemands("a.py", R"py("""Prices."""
import sys
VERSION = "1.0"
if TYPE_CHECKING:  # <-run
    Price = Union[int]  # <-types
def fee(kg):
    """The fee."""
    if kg < 0:  # <-run
        message = f"{kg} kg"  # <-error
        raise ValueError(message)  # <-error
    elif kg > 99:  # <-run
        log.warning("heavy")  # <-log
        return None  # <-log
    elif kg > 50:  # <-run
        log.warning("heavy")  # <-log
        kg = 50  # <-run
    elif kg > 9:  # <-run
        raise NotImplementedError  # <-run
    elif kg > 8:  # <-run
        raise TodoNotFound(f"no todo in {sorted(kg, key=lambda a: -a)}")  # <-error
    elif kg > 7:  # <-run
        return NotImplemented  # <-error
    if sys.platform == "win32":  # <-platform
        kg += 1  # <-platform
    try:
        return kg  # <-run
    except OSError:
        pass
if __name__ == "__main__":  # <-run
    fee(1)  # <-entry
)py");
}

TEST(Outline, OfJavaScriptAndTypeScript) {
  const std::string script = R"js('use strict'
function fee(kg) {
  if (kg < 0) throw new RangeError(kg)  // <-error
  if (kg > 9) throw new Error('Not implemented')  // <-run
  else  if (kg > 5) console.warn(kg)  // <-log
  switch (kg) {  // <-run
    case 1:
      return 2  // <-run
      break
  }
  return [kg].map((one) =>  // <-run
    one + 1)  // <-run
}
if (require.main === module)  // <-run
  fee(1)  // <-entry
)js";
  ExpectDemands("a.js", script);
  for (const char* path : {"a.ts", "a.tsx"})
    ExpectDemands(path, script + "interface A { b: 1 }\nexport type B = A\ndeclare const c: B\n");
}

TEST(Outline, OfGo) {
  ExpectDemands("a.go", R"go(package main
func fee(kg int) (int, error) {
	const most = 9
	n, err := read(kg)  // <-run
	if err != nil {  // <-run
		file.Close()  // <-error
		return 0, wrap(err)  // <-error
	}
	switch n {  // <-run
	case 1:
		log.Printf("one")  // <-log
	case 2:
		panic("TODO")  // <-run
	}
	return n, nil  // <-run
}
func main() { fee(1) }  // <-entry
)go");
}

TEST(Outline, OfRust) {
  ExpectDemands("a.rs", R"rs(const fn twice(n: u8) -> u8 { n * 2 }  // <-unmeasured
fn fee(kg: u8) -> Result<u8, E> {
    #[cfg(windows)]
    tell(kg);  // <-platform
    match kg {  // <-run
        0 => Err(E::Empty),  // <-error
        1 => todo!(),  // <-run
        _ => Ok(kg),  // <-run
    }
}
#[cfg(test)]
mod tests { fn a() { fee(1); } }  // <-test
)rs");
}

TEST(Outline, OfCAndCpp) {
  const std::string program = R"c(#ifndef A_H
#define A_H
#define TWICE(n) ((n) * 2)  // <-unmeasured
SHOP_API char *fee(int kg) {
  static int calls = 0;
  char *text;
  int left = kg;  // <-run
  if (!(text = malloc(9)))  // <-run
    return NULL;  // <-error
#ifdef _WIN32
  tell(kg);  // <-platform
#endif
  return text;  // <-run
}
#endif
)c";
  ExpectDemands("a.c", program);
  ExpectDemands("a.hpp", program + R"c(class SHOP_LIB Cart {
  void Add(int kg);
  constexpr int Most() { return 9; }  // <-unmeasured
  int Total() { return total_; }  // <-run
};
)c");
}

TEST(Outline, OfJava) {
  ExpectDemands("A.java", R"java(class A {
  A(int kg) {
    super(kg);  // <-run
    int left;
    if (kg < 0)  // <-run
      throw new IllegalArgumentException();  // <-error
    else
      LOG.info("fine");  // <-log
    left = switch (kg) {  // <-run
      case 1 -> 2;  // <-run
      default -> throw new Error();  // <-error
    };
  }
  public static void main(String[] words) { new A(1); }  // <-entry
}
)java");
}

TEST(Outline, OfRuby) {
  ExpectDemands("a.rb", R"rb(module Shop
  VERSION = "1.0".freeze
  def self.fee(kg)
    raise ArgumentError if kg < 0  # <-error
    return 50 unless kg < 9  # <-run
    kg + 1  # <-run
  rescue LoadError
    kg  # <-platform
  end
end
)rb");
}

TEST(Outline, OfShell) {
  ExpectDemands("a.sh", R"sh(#!/bin/sh
fee() {
  case $1 in  # <-run
    0)
      echo "empty" >&2  # <-log
      return 1 ;;  # <-error
    *) echo 2 ;;  # <-run
  esac
}
)sh");
}

TEST(Languages, GoByNameOrByTheFirstLine) {
  EXPECT_EQ(LanguageOf("bin/run", "#!/usr/bin/env -S python3.12 -u\r\nx")->name, "python");
  EXPECT_EQ(LanguageOf("bin/run", "#! /bin/bash")->name, "sh");
  EXPECT_EQ(LanguageOf("a.tsx")->family(), LanguageOf("a.cjs")->family());
  for (const char* path : {"a.lua", "a.py/README", "a.txt"}) EXPECT_EQ(LanguageOf(path), nullptr);
}

TEST(Languages, EachHasQueriesThatFitItsGrammar) {
  for (const Language& language : Languages()) {
    for (const char* query : {"code.scm", "tests.scm"})
      EXPECT_NO_THROW(Syntax::Parse(language, "")->Find(query)) << language.name;
  }
}

TEST(SameCode, PassesOverCommentsAndLayoutOnly) {
  const std::string code = "def a(b):\n    if b:\n        c('d', b)\n    e()\n";
  EXPECT_TRUE(HaveSameCode(
      "a.py", code, "def a(b):  # Why.\r\n  'Doc.'\r\n  if b: c(\r\n\"d\", b,)\r\n  e()\r\n"));
  for (const auto& [from, to] :
       {std::pair{"    e()", "        e()"}, {"'d'", "'d '"}, {"(b)", "(b=1)"}})
    EXPECT_FALSE(HaveSameCode("a.py", code, ReplaceAll(code, from, to))) << to;
  EXPECT_FALSE(HaveSameCode("a.py", "a(',\\n')", "a(';\\n')"));
  EXPECT_FALSE(HaveSameCode("a.py", "a = (b,)", "a = (b)"));
  EXPECT_FALSE(HaveSameCode("a.lua", "a()", "a()"));
}

TEST(Parsing, GivesUpOnWhatIsTooLargeOrTooDeep) {
  const Language& language = *LanguageOf("a.js");
  EXPECT_FALSE(OutlineOf(language, std::string(kMostSourceBytes + 1, ' ')));
  EXPECT_FALSE(OutlineOf(language, std::string(50'000, '[') + std::string(50'000, ']')));
}

TEST(InlineTests, AreFoundPastCommentsAndLiterals) {
  const std::string head = "//! #[cfg(test)]\r\n#![allow(unused)]\r\n";
  const std::string tests =
      "/// Doc.\r\n#[allow(x)]\r\n#[cfg( test )]\r\nmod t { const A: char = '}'; "
      "fn f<'a>() { r#\"}\"#; \"\\\"}\"; /* /* } */ } */ } }\r\n";
  const std::string code = "const B: S = S { a: 1 };\r\n#[cfg(not(test))]\r\nfn g() {}\r\n";
  const Parts parts = SplitSource("a.rs", head + tests + code);
  EXPECT_EQ(parts.code, head + code);
  EXPECT_EQ(parts.tests, tests);
  EXPECT_EQ(Spliced("a.rs", "fn a() {} // end", "fn b() {}\n#[test]\nfn c() {}\n"),
            "fn a() {} // end\n#[test]\nfn c() {}\n");
}

TEST(Probes, TakeTheFoldersNameAsText) {
  const std::string text = "fee\n";
  const SourceFile file{"a.sh", LanguageOf("a.sh"), text, *OutlineOf(*LanguageOf("a.sh"), text)};
  EXPECT_THAT(WithProbes(file, {{0, 7}}, "/it's $(here) {{code}}"),
              testing::HasSubstr(R"(>>'/it'\''s $(here) {{code}}/7';)"));
}

}  // namespace
}  // namespace bottega::source
