#include "core/proof/files/words.hpp"

#include <set>

#include "core/proof/files/kinds.hpp"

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

std::size_t FindPhrase(std::string_view text, std::string_view phrase, std::size_t start) {
  if (phrase.empty()) return std::string_view::npos;
  for (auto at = text.find(phrase, start); at != text.npos; at = text.find(phrase, at + 1)) {
    const std::size_t end = at + phrase.size();
    if ((at == 0 || !IsInWord(text[at - 1])) && (end == text.size() || !IsInWord(text[end])))
      return at;
  }
  return std::string_view::npos;
}

/// The text's lines without comments, and without differences in white space.
std::set<std::string> CodeLinesOf(std::string_view text) {
  std::set<std::string> lines;
  bool is_in_comment = false;
  for (const std::string& line : Split(Normalized(text), '\n')) {
    const bool was_in_comment = is_in_comment;
    is_in_comment = (is_in_comment || Trim(line).starts_with("/*")) && !Contains(line, "*/");
    if (!was_in_comment && !IsComment(line)) lines.insert(OneLine(line));
  }
  return lines;
}

WordCounts WordsOf(std::string_view text) {
  WordCounts words;
  CountWords(text, 1, words);
  return words;
}

/// Going by letters, since a long name says more than a short one.
bool KeepsMostOf(const WordCounts& line, const WordCounts& old_line) {
  std::size_t kept = 0;
  std::size_t lost = 0;
  for (const auto& [word, count] : old_line) (line.contains(word) ? kept : lost) += word.size();
  return kept > lost;
}

/// Each new line stands for one old line at most.
bool LosesLine(const std::string& path, const Versions& text) {
  // Past this, comparing each with each would be felt.
  constexpr std::size_t kMostComparisons = 1'000'000;
  const std::set<std::string> before = CodeLinesOf(text.before);
  const std::set<std::string> after = CodeLinesOf(text.after);
  std::vector<WordCounts> gone;
  std::vector<WordCounts> added;
  for (const std::string& line : before) {
    if (!after.contains(line) && !WordsOf(line).empty() && MayCheck(path, line))
      gone.push_back(WordsOf(line));
  }
  for (const std::string& line : after) {
    if (!before.contains(line)) added.push_back(WordsOf(line));
  }
  if (gone.size() * added.size() > kMostComparisons) return true;
  for (const WordCounts& old_line : gone) {
    const auto heir = std::ranges::find_if(
        added, [&](const WordCounts& line) { return KeepsMostOf(line, old_line); });
    if (heir == added.end()) return true;
    added.erase(heir);
  }
  return false;
}

}  // namespace

bool IsComment(std::string_view line) {
  line = Trim(line);
  return line.starts_with("# ") || line.starts_with("//") || line.starts_with("* ") ||
         line.starts_with("/*");
}

Strings FilesThatLoseLines(const std::map<std::string, Versions>& files) {
  Strings losers = FilesThatLoseWords(files);
  std::erase_if(losers, [&](const std::string& path) { return !LosesLine(path, files.at(path)); });
  return losers;
}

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

bool StartsWithAny(std::string_view line, const Strings& starts) {
  return std::ranges::any_of(starts, [&](const auto& start) { return line.starts_with(start); });
}

bool HasPhrase(std::string_view text, std::string_view phrase) {
  return FindPhrase(text, phrase, 0) != std::string_view::npos;
}

std::string WithPhraseReplaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  std::size_t copied = 0;
  for (auto at = FindPhrase(text, from, 0); at != text.npos; at = FindPhrase(text, from, copied)) {
    replaced.append(text.substr(copied, at - copied)).append(to);
    copied = at + from.size();
  }
  return replaced.append(text.substr(copied));
}

}  // namespace bottega::proof
