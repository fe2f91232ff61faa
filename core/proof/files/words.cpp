#include "core/proof/files/words.hpp"

namespace bottega::proof {
namespace {

using WordCounts = std::map<std::string_view, int>;

bool IsInWord(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) != 0 || letter == '_' || byte >= 0x80;
}

void CountWords(std::string_view text, int each, WordCounts& counts) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* start = std::find_if(at, text.end(), IsInWord);
    at = std::find_if_not(start, text.end(), IsInWord);
    if (start != at) counts[{start, at}] += each;
  }
}

}  // namespace

Strings FilesThatLoseWords(const std::map<std::string, Versions>& files) {
  std::map<std::string, WordCounts> gains;
  WordCounts overall;
  for (const auto& [path, text] : files) {
    CountWords(text.before, -1, gains[path]);
    CountWords(text.after, 1, gains[path]);
    for (const auto& [word, gain] : gains[path]) overall[word] += gain;
  }
  Strings losers;
  const auto is_lost = [&](const auto& word) { return word.second < 0 && overall[word.first] < 0; };
  for (const auto& [path, words] : gains) {
    if (std::ranges::any_of(words, is_lost)) losers.push_back(path);
  }
  return losers;
}

std::size_t IndentOf(std::string_view line) {
  return std::min(line.find_first_not_of(" \t"), line.size());
}

bool HasPhrase(std::string_view text, std::string_view phrase) {
  if (phrase.empty()) return false;
  for (auto at = text.find(phrase); at != std::string_view::npos; at = text.find(phrase, at + 1)) {
    const std::size_t end = at + phrase.size();
    if ((at == 0 || !IsInWord(text[at - 1])) && (end == text.size() || !IsInWord(text[end])))
      return true;
  }
  return false;
}

}  // namespace bottega::proof
