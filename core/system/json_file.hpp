// JSON files: those that people write, which are read strictly, and those that bottega stores.
#pragma once

#include <bottega/json.hpp>

#include "core/system/error.hpp"
#include "core/system/files.hpp"

namespace bottega {

namespace json = boost::json;

/// Every stored file, and every line of a journal, carries this key.
inline constexpr const char* kVersionKey = "schema_version";

/// Indented, and ending in a line feed.
std::string Pretty(const json::value& value);

/// Refuses bad syntax and a key that is given twice, naming the line.
json::value ParseFile(const fs::path& path);
/// ParseFile for bytes that are already read. `path` is only for messages.
json::value ParseJson(std::string_view bytes, const fs::path& path);

/// Refuses null for a key that ends in "_cmd": it could mean no command, or the usual one.
void RefuseNullCommands(const json::value& value, const fs::path& path);

/// Refuses a value that a later bottega wrote.
void RequireKnownVersion(const json::value& value, int newest, const fs::path& path);

json::object WithVersion(const json::value& value, int version);

Error UnknownKeyError(const fs::path& path, const sdk::UnknownKey& error);
Error WrongValueError(const fs::path& path, const std::string& problem);

/// Reads settings. An unknown key is refused by name, with the nearest known one.
template <class T>
T SettingsFrom(const json::value& value, const fs::path& path) {
  try {
    return sdk::FromJson<T>(value, sdk::UnknownKeys::kRefuse);
  } catch (const sdk::UnknownKey& error) {
    throw UnknownKeyError(path, error);
  } catch (const sdk::JsonError& error) {
    throw WrongValueError(path, error.what());
  }
}

template <class T>
T ReadSettings(const fs::path& path) {
  return SettingsFrom<T>(ParseFile(path), path);
}

/// Nothing when the file is missing or damaged. T::kVersion is the newest version that T reads.
template <class T>
std::optional<T> ReadStored(const fs::path& path) {
  if (!fs::is_regular_file(path)) return std::nullopt;
  const std::string text = ReadBytes(path);
  boost::system::error_code error;
  const json::value value =
      json::parse(sdk::WithoutByteOrderMark(text), error, {}, sdk::LenientParsing());
  if (error || !value.is_object() || !value.get_object().contains(kVersionKey)) return std::nullopt;
  RequireKnownVersion(value, T::kVersion, path);
  try {
    return sdk::FromJson<T>(value);
  } catch (const sdk::JsonError&) {
    return std::nullopt;
  }
}

template <class T>
void WriteStored(const fs::path& path, const T& value,
                 Durability durability = Durability::kCached) {
  WriteFile(path, Pretty(WithVersion(sdk::ToJson(value), T::kVersion)), durability);
}

}  // namespace bottega
