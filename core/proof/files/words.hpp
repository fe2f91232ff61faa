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

/// The files from which a line of code is gone: one that may check something, loses a word, and has
/// no new line that keeps most of it.
Strings FilesThatLoseLines(const std::map<std::string, Versions>& files);

/// Going by that line alone.
bool IsComment(std::string_view line);

/// How many blanks and tabs the line starts with.
std::size_t IndentOf(std::string_view line);

bool StartsWithAny(std::string_view line, const Strings& starts);

/// Whether `phrase` stands in `text`, and not as a part of longer words.
bool HasPhrase(std::string_view text, std::string_view phrase);
std::string WithPhraseReplaced(std::string_view text, std::string_view from, std::string_view to);

}  // namespace bottega::proof
