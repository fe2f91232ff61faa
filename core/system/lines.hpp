#pragma once

#include <algorithm>
#include <string_view>

namespace bottega {

/// Removes the first line from `text`, and gives it without its line feed. Going through a text
/// this way copies nothing, while Split takes many times the size of a text with short lines.
inline std::string_view TakeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

}  // namespace bottega
