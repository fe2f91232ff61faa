#include "core/system/json_file.hpp"

#include <set>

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

std::ptrdiff_t LineAt(std::string_view text, std::size_t offset) {
  return std::ranges::count(text.substr(0, offset), '\n') + 1;
}

/// Just past the string that opens at `quote`.
std::size_t EndOfString(std::string_view text, std::size_t quote) {
  std::size_t at = quote + 1;
  while (text[at] != '"') at += text[at] == '\\' ? 2U : 1U;
  return at + 1;
}

/// `text` is valid JSON. The parser keeps a key's last value, and does not tell of the others.
void RefuseRepeatedKeys(std::string_view text, const fs::path& path) {
  std::vector<std::set<std::string>> open_objects;
  std::string_view last_string;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '{') {
      open_objects.emplace_back();
    } else if (text[at] == '}') {
      open_objects.pop_back();
    } else if (text[at] == '"') {
      last_string = text.substr(at, EndOfString(text, at) - at);
      at += last_string.size() - 1;
    } else if (text[at] == ':') {
      const std::string key(json::parse(last_string).as_string());
      if (open_objects.back().insert(key).second) continue;
      throw Refused(fmt::format("{}: the key {} is given twice, the second time at line {}",
                                path.string(), last_string, LineAt(text, at)),
                    "keep one of the two, or merge their values");
    }
  }
}

}  // namespace

std::string Pretty(const json::value& value) { return Indented(value, "") + "\n"; }

json::value ParseFile(const fs::path& path) { return ParseJson(ReadSavedText(path), path); }

json::value ParseJson(std::string_view bytes, const fs::path& path) {
  RequireUtf8(bytes, path);
  const std::string text = Normalized(bytes);
  if (Trim(text).empty()) throw Refused(path.string() + " is empty", "fill it in, or delete it");
  json::stream_parser parser({}, sdk::LenientParsing());
  boost::system::error_code error;
  const std::size_t read = parser.write(text, error);
  if (!error) parser.finish(error);
  if (error) {
    throw Refused(fmt::format("{} is not valid JSON: {} at line {}", path.string(), error.message(),
                              LineAt(text, read)),
                  "correct that line; JSON has straight double quotes, no comments and no comma "
                  "before a closing bracket");
  }
  RefuseRepeatedKeys(text, path);
  return parser.release();
}

void RefuseNullCommands(const json::value& value, const fs::path& path) {
  if (!value.is_object()) return;
  for (const auto& entry : value.get_object()) {
    const std::string key(entry.key());
    if (!key.ends_with("_cmd") || !entry.value().is_null()) continue;
    throw Refused(
        fmt::format("{}: \"{}\" must be a command in quotes, not null", path.string(), key),
        "write the command, or \"\" for none, or leave the key out for the default");
  }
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
