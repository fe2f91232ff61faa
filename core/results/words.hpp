// For readers that take a line apart from its start.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace bottega::results {

/// Takes `start` off the line, if the line has it.
inline bool Eat(std::string_view& line, std::string_view start) {
  if (!line.starts_with(start)) return false;
  line.remove_prefix(start.size());
  return true;
}

inline std::optional<unsigned> EatNumber(std::string_view& line) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(line.begin(), line.end(), number);
  if (error != std::errc()) return std::nullopt;
  line.remove_prefix(end - line.begin());
  return number;
}

/// Takes what stands before `separator`, and that too. Without one, it takes all.
inline std::string_view EatUpTo(std::string_view& line, std::string_view separator) {
  const std::string_view part = line.substr(0, line.find(separator));
  line.remove_prefix(part.size());
  Eat(line, separator);
  return part;
}

}  // namespace bottega::results
