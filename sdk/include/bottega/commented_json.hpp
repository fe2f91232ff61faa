// JSON as some agents' configuration has it: with comments, trailing commas and a byte-order mark.
#pragma once

#include <algorithm>

#include <bottega/json.hpp>

namespace bottega::sdk {
namespace detail {

/// Boost's own `allow_comments` reads past a comment that ends in "**/", or in a lone CR.
inline void BlankComments(std::string& text) {
  bool is_in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') is_in_string = !is_in_string;
    if (is_in_string) {
      if (text[at] == '\\') ++at;
      continue;
    }
    std::size_t end = at;
    if (text.compare(at, 2, "//") == 0) {
      end = std::min(text.find_first_of("\r\n", at), text.size());
    } else if (text.compare(at, 2, "/*") == 0) {
      const std::size_t closing = text.find("*/", at + 2);
      if (closing == std::string::npos) return;
      end = closing + 2;
    }
    std::fill_n(&text[at], end - at, ' ');
  }
}

}  // namespace detail

/// Null when `text` does not parse.
inline json::value ParseCommentedJson(std::string text) {
  detail::BlankComments(text);
  json::parse_options options = LenientParsing();
  options.allow_trailing_commas = true;
  boost::system::error_code error;
  return json::parse(WithoutByteOrderMark(text), error, {}, options);
}

}  // namespace bottega::sdk
