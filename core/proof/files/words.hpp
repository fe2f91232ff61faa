// Compares tests as text, for where no runner says what became of them.
#pragma once

#include <map>

#include "core/system/text.hpp"

namespace bottega::proof {

struct Versions {
  std::string before;
  std::string after;
};

/// The files that lose a word which no other of them gains. One that grows or moves loses none.
Strings FilesThatLoseWords(const std::map<std::string, Versions>& files);

/// How many blanks and tabs the line starts with.
std::size_t IndentOf(std::string_view line);

/// Whether `phrase` stands in `text`, and not as a part of longer words.
bool HasPhrase(std::string_view text, std::string_view phrase);

}  // namespace bottega::proof
