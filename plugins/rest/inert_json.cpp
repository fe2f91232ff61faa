#include "rest/inert_json.hpp"

#include "rest/transport.hpp"

namespace bottega::rest {
namespace {

bool StartsWithC1Control(std::string_view text) {
  return text.size() > 1 && text[0] == '\xC2' && static_cast<unsigned char>(text[1]) < 0xA0U;
}

/// A whole escape, so that its second half is never taken for the start of another; else a byte.
std::string_view FirstToken(std::string_view text) {
  return text.substr(0, text.front() == '\\' || StartsWithC1Control(text) ? 2 : 1);
}

}  // namespace

std::string ToInertJson(std::string_view json) {
  std::string inert;
  while (!json.empty()) {
    const std::string_view token = FirstToken(json);
    json.remove_prefix(token.size());
    if (token == "\\u") {
      inert += "\\U";
    } else if (token == "\\\\" && json.starts_with('u')) {
      inert += "\\B";
    } else if (StartsWithC1Control(token)) {
      const std::string hexadecimal = PercentEncoded(token.substr(1)).substr(1);
      inert += "\\U00" + hexadecimal;
    } else {
      inert += token;
    }
  }
  return inert;
}

std::string FromInertJson(std::string_view inert) {
  std::string json;
  while (!inert.empty()) {
    const std::string_view token = FirstToken(inert);
    inert.remove_prefix(token.size());
    if (token == "\\U") {
      json += "\\u";
    } else {
      json += token == "\\B" ? "\\\\" : token;
    }
  }
  return json;
}

}  // namespace bottega::rest
