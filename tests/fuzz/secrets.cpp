// Takes the input as secrets.env.
#include "core/config/secrets.hpp"

#include <regex>

#include "core/system/error.hpp"
#include "fuzz.hpp"

namespace bottega {
namespace {

std::string Written(const Environment& secrets) {
  std::string text;
  for (const auto& [name, value] : secrets) {
    const std::string escaped = ReplaceAll(ReplaceAll(value, "\\", "\\\\"), "\"", "\\\"");
    text.append("export ").append(name).append("=\"").append(escaped).append("\"\r\n");
  }
  return text;
}

}  // namespace

void Fuzz(std::string_view input) {
  Environment secrets;
  try {
    secrets = ParseSecrets(input, "file");
  } catch (const Error& error) {
    static const std::regex refusal("file: line [0-9]+ is not NAME=value");
    Require(std::regex_match(error.what(), refusal), "the refusal may show a secret");
    return;
  }
  Require(ParseSecrets(Written(secrets), "file") == secrets, "a quoted value does not read back");
}

}  // namespace bottega
