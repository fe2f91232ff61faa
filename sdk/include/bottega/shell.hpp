// For the few places where a command has to be one line of text: prompts, hints and hooks.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <vector>

namespace bottega::sdk {

inline std::string SingleQuoted(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text) {
    quoted += letter == '\'' ? std::string_view(R"('\'')") : std::string_view(&letter, 1);
  }
  return quoted + "'";
}

/// One shell word that stands for `text`, quoted only if it has to be.
inline std::string ShellQuoted(std::string_view text) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("_-+./:@,").find(letter) != std::string_view::npos;
  };
  const bool is_bare = !text.empty() && std::all_of(text.begin(), text.end(), is_plain);
  return is_bare ? std::string(text) : SingleQuoted(text);
}

inline std::string ShellLine(const std::vector<std::string>& argv) {
  std::string line;
  for (const std::string& word : argv)
    line.append(line.empty() ? "" : " ").append(ShellQuoted(word));
  return line;
}

}  // namespace bottega::sdk
