#include "core/proof/files/inline_tests.hpp"

#include "core/system/text.hpp"

namespace bottega::proof {
namespace {

std::size_t SizeThrough(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t at = text.find(end, from);
  return at == std::string_view::npos ? text.size() : at + end.size();
}

std::size_t CommentSize(std::string_view text) {
  if (text.starts_with("//")) return SizeThrough(text, "\n", 0);
  if (!text.starts_with("/*")) return 0;
  std::size_t at = 2;
  for (int depth = 1; depth > 0 && at < text.size();) {
    const std::string_view pair = text.substr(at, 2);
    if (pair == "/*") ++depth;
    if (pair == "*/") --depth;
    at += pair == "/*" || pair == "*/" ? 2 : 1;
  }
  return at;
}

/// Of the string or character at the start, if there is one.
std::size_t LiteralSize(std::string_view text) {
  if (text.starts_with("r#") || text.starts_with("r\"")) {
    const std::size_t quote = text.find_first_not_of('#', 1);
    if (quote == std::string_view::npos || text[quote] != '"') return 0;
    return SizeThrough(text, '"' + std::string(quote - 1, '#'), quote + 1);
  }
  if (text.starts_with("'\\")) return SizeThrough(text, "'", 3);
  // Any other is a lifetime, or a letter that opens and closes nothing.
  if (text.starts_with('\'')) return text.size() > 2 && text[2] == '\'' ? 3 : 0;
  if (!text.starts_with('"')) return 0;
  std::size_t at = 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

struct Item {
  std::size_t size = 0;
  std::string head;  ///< Its start, without space, comments and literals.
};

/// An item takes the comments above it, and the rest of its last line if that is blank.
Item FirstItem(std::string_view text) {
  constexpr std::size_t kHeadBytes = 400;
  Item item;
  int depth = 0;
  while (item.size < text.size()) {
    const std::string_view rest = text.substr(item.size);
    if (const std::size_t skipped = std::max(CommentSize(rest), LiteralSize(rest)); skipped > 0) {
      item.size += skipped;
      if (item.head.empty() && (rest.starts_with("//!") || rest.starts_with("/*!"))) return item;
      continue;
    }
    const char letter = text[item.size++];
    if (letter > ' ' && item.head.size() < kHeadBytes) item.head += letter;
    if (Has(std::string_view("{[("), letter)) ++depth;
    if (Has(std::string_view("}])"), letter)) --depth;
    if (depth > 0) continue;
    const bool closes = letter == '}' && !rest.substr(1).starts_with(';');
    if (closes || letter == ';' || (letter == ']' && item.head.starts_with("#!"))) break;
  }
  const std::size_t end = text.find_first_not_of(" \t\r", item.size);
  if (end != std::string_view::npos && text[end] == '\n') item.size = end + 1;
  return item;
}

bool IsTestItem(std::string_view head) {
  while (head.starts_with("#[")) {
    const std::string_view attribute = head.substr(0, SizeThrough(head, "]", 0));
    if (attribute == "#[cfg(test)]" || attribute.starts_with("#[cfg(all(test,") ||
        attribute == "#[test]" || attribute.ends_with("::test]"))
      return true;
    head.remove_prefix(attribute.size());
  }
  return false;
}

}  // namespace

Source SplitSource(std::string_view text) {
  Source source;
  while (!text.empty()) {
    const Item item = FirstItem(text);
    (IsTestItem(item.head) ? source.tests : source.code) += text.substr(0, item.size);
    text.remove_prefix(item.size);
  }
  return source;
}

std::string Spliced(std::string_view code_from, std::string_view tests_from) {
  const std::string code = SplitSource(code_from).code;
  return code + (code.empty() || code.ends_with('\n') ? "" : "\n") + SplitSource(tests_from).tests;
}

}  // namespace bottega::proof
