#pragma once

#include "cli/console.hpp"
#include "core/system/json_file.hpp"

namespace bottega::cli {

/// Prints `value` if --json was given, and says whether it did.
template <class T>
bool PrintJson(Console& console, const T& value) {
  if (!console.is_json()) return false;
  if constexpr (std::is_same_v<T, json::object>) {
    console.Json(Pretty(value));
  } else {
    console.Json(Pretty(sdk::ToJson(value)));
  }
  return true;
}

}  // namespace bottega::cli
