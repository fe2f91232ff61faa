#include "core/system/json_file.hpp"

#include <boost/json/stream_parser.hpp>
#include <fmt/core.h>

#include "core/system/text.hpp"

namespace bottega {
namespace {

std::string Indented(const json::value& value, const std::string& indent) {
  // Boost.JSON would print 0.5 as 5E-1.
  if (value.is_double()) return fmt::format("{}", value.get_double());
  const std::string inner = indent + "  ";
  Strings lines;
  if (const json::object* object = value.if_object()) {
    for (const auto& entry : *object) {
      lines.push_back(inner + json::serialize(entry.key()) + ": " + Indented(entry.value(), inner));
    }
  } else if (const json::array* array = value.if_array()) {
    for (const json::value& item : *array) lines.push_back(inner + Indented(item, inner));
  }
  if (lines.empty()) return json::serialize(value);
  const std::string_view brackets = value.is_object() ? "{}" : "[]";
  return fmt::format("{}\n{}\n{}{}", brackets[0], Join(lines, ",\n"), indent, brackets[1]);
}

}  // namespace

std::string Pretty(const json::value& value) { return Indented(value, "") + "\n"; }

json::value ParseFile(const fs::path& path) {
  const std::string text = ReadText(path);
  if (Trim(text).empty()) throw Refused(path.string() + " is empty", "fill it in, or delete it");
  json::stream_parser parser({}, sdk::LenientParsing());
  boost::system::error_code error;
  const std::size_t read = parser.write(text, error);
  if (!error) parser.finish(error);
  if (!error) return parser.release();
  const auto line = std::ranges::count(std::string_view(text).substr(0, read), '\n') + 1;
  throw Refused(
      fmt::format("{} is not valid JSON: {} at line {}", path.string(), error.message(), line),
      "correct that line; JSON has straight double quotes, no comments and no comma "
      "before a closing bracket");
}

void RequireKnownVersion(const json::value& value, int newest, const fs::path& path) {
  const json::value* version =
      value.is_object() ? value.get_object().if_contains(kVersionKey) : nullptr;
  if (version == nullptr || !version->is_int64() || version->get_int64() <= newest) return;
  throw Refused(fmt::format("{} is in a newer format (version {}) than this bottega reads ({})",
                            path.string(), version->get_int64(), newest),
                "upgrade bottega");
}

json::object WithVersion(const json::value& value, int version) {
  json::object versioned{{kVersionKey, version}};
  versioned.insert(value.as_object().begin(), value.as_object().end());
  return versioned;
}

Error UnknownKeyError(const fs::path& path, const sdk::UnknownKey& error) {
  return Refused(fmt::format("{}: {}", path.string(), error.what()),
                 fmt::format("did you mean \"{}\"?", Nearest(error.key(), error.known())));
}

Error WrongValueError(const fs::path& path, const std::string& problem) {
  return Refused(fmt::format("{}: {}", path.string(), problem),
                 "correct it, then check with: bottega doctor");
}

}  // namespace bottega
