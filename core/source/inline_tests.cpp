#include "core/source/inline_tests.hpp"

#include "core/source/outline.hpp"

namespace bottega::source {
namespace {

/// With the blank lines before the item, and the rest of its last line if that is blank.
Span WithBlanks(std::string_view text, Span item, std::size_t not_before) {
  const std::size_t code_end = TrimEnd(text.substr(0, item.begin)).size();
  const std::size_t line_begin =
      code_end == 0 ? 0 : std::min(text.find('\n', code_end), item.begin - 1) + 1;
  const std::size_t line_end = text.find_first_not_of(" \t\r", item.end);
  const bool ends_line = line_end != std::string_view::npos && text[line_end] == '\n';
  return {std::max(line_begin, not_before), ends_line ? line_end + 1 : item.end};
}

}  // namespace

Parts SplitSource(const std::string& path, std::string_view text) {
  const Language* language = LanguageOf(path);
  const auto outline = language == nullptr ? std::nullopt : OutlineOf(*language, text);
  Parts parts;
  std::size_t taken = 0;
  for (const Span& item : outline ? outline->inline_tests : std::vector<Span>{}) {
    const Span tests = WithBlanks(text, item, taken);
    parts.code += Span{taken, tests.begin}.In(text);
    parts.tests += tests.In(text);
    taken = tests.end;
  }
  parts.code += text.substr(taken);
  return parts;
}

std::string Spliced(const std::string& path, std::string_view code_from,
                    std::string_view tests_from) {
  const std::string code = SplitSource(path, code_from).code;
  return code + (code.empty() || code.ends_with('\n') ? "" : "\n") +
         SplitSource(path, tests_from).tests;
}

}  // namespace bottega::source
