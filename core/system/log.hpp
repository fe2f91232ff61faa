// The debug log. Nothing that goes in it may hold a secret.
#pragma once

#include <string>
#include <utility>

#include <fmt/core.h>

namespace bottega {

void LogToStandardError();
/// Appends to `path` from here on, instead of any earlier file.
void LogToFile(const std::string& path);

bool IsLogging();
void LogLine(const std::string& line);

template <class... Args>
void LogDebug(fmt::format_string<Args...> format, Args&&... args) {
  if (IsLogging()) LogLine(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace bottega
