#include "core/markdown/inert.hpp"

#include <memory>
#include <set>

#include <cmark-gfm.h>

#include "core/system/text.hpp"

namespace bottega::markdown {
namespace {

constexpr std::string_view kJoiner = "\xE2\x81\xA0";

/// Offsets in a text, at which a joiner goes.
using Places = std::set<std::size_t>;

bool IsAlphanumeric(unsigned char letter) { return std::isalnum(letter) != 0; }

/// Just after each "@" that starts a name, which is not so in a mail address or a URL.
Places MentionsIn(std::string_view text) {
  Places places;
  for (auto at = text.find('@'); at < text.size() - 1; at = text.find('@', at + 1)) {
    const bool starts_word = at == 0 || (!IsAlphanumeric(text[at - 1]) && text[at - 1] != '/');
    if (starts_word && (IsAlphanumeric(text[at + 1]) || text[at + 1] == '_')) places.insert(at + 1);
  }
  return places;
}

/// Those of GitHub, GitLab and Gitea together.
bool IsForgeKeyword(std::string_view word) {
  static const Strings keywords = Split(
      "close closes closed closing fix fixes fixed fixing resolve resolves resolved resolving "
      "implement implements implemented implementing reopen reopens reopened",
      ' ');
  return Has(keywords, Lowercase(word));
}

/// Whether `rest` starts with #7, !7, GH-7, owner/name#7 or an issue's URL, in any markup.
bool StartsWithReference(std::string_view rest) {
  constexpr std::size_t kLongestReference = 300;
  std::string words = Lowercase(rest.substr(0, kLongestReference));
  for (const std::string_view filler : {"issue ", "issues "}) {
    if (words.starts_with(filler)) words.erase(0, filler.size());
  }
  const std::string word = words.substr(0, words.find_first_of(" \t\n"));
  for (const std::string_view sign : {"#", "!", "gh-", "/issues/", "/pull/", "/pulls/"}) {
    const std::size_t at = word.find(sign);
    if (at != std::string::npos &&
        std::isdigit(static_cast<unsigned char>(word[at + sign.size()])) != 0)
      return true;
  }
  return false;
}

/// Just before each reference that follows a keyword. The keyword stays whole for the sake of
/// subjects such as "fix: ...", and the reference for the sake of its link.
Places ClosingReferencesIn(std::string_view text) {
  Places places;
  for (std::size_t start = 0; start < text.size();) {
    std::size_t end = start;
    while (end < text.size() && IsAlphanumeric(text[end])) ++end;
    if (end > start && IsForgeKeyword(text.substr(start, end - start))) {
      const std::size_t next =
          text.find_first_not_of(" \t\r\n", text.find_first_not_of("*_:", end));
      if (next < text.size() && StartsWithReference(text.substr(next))) places.insert(next);
    }
    start = end + 1;
  }
  return places;
}

/// With `labels`, each joiner is followed by its offset and another joiner.
std::string WithJoinersAt(std::string_view text, const Places& places, bool labels = false) {
  std::string joined;
  std::size_t copied = 0;
  for (const std::size_t place : places) {
    joined.append(text.substr(copied, place - copied)).append(kJoiner);
    if (labels) joined.append(std::to_string(place)).append(kJoiner);
    copied = place;
  }
  return joined.append(text.substr(copied));
}

// cmark-gfm's positions within a line are unreliable, so each place is labelled in the text, and
// the labels are then looked for in what it parses as code.
Places OutsideCode(std::string_view text, Places places) {
  if (places.empty()) return places;
  const std::string labelled = WithJoinersAt(text, places, true);
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> root(
      cmark_parse_document(labelled.data(), labelled.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(root.get()),
                                                                     cmark_iter_free);
  while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
    cmark_node* node = cmark_iter_get_node(walk.get());
    const cmark_node_type type = cmark_node_get_type(node);
    if (type != CMARK_NODE_CODE && type != CMARK_NODE_CODE_BLOCK) continue;
    const Strings pieces =
        Split(ReplaceAll(ReplaceAll(cmark_node_get_literal(node), "\n", " "), kJoiner, "\n"), '\n');
    for (std::size_t label = 1; label < pieces.size(); label += 2)
      places.erase(std::stoul(pieces[label]));
  }
  return places;
}

std::string WithAllJoiners(std::string_view text, Places mentions) {
  mentions.merge(ClosingReferencesIn(text));
  return WithJoinersAt(text, mentions);
}

}  // namespace

std::string Inert(std::string_view text) {
  const std::string bare = WithoutJoiners(text);
  return WithAllJoiners(bare, OutsideCode(bare, MentionsIn(bare)));
}

std::string InertPlainText(std::string_view text) {
  const std::string bare = WithoutJoiners(text);
  return WithAllJoiners(bare, MentionsIn(bare));
}

std::string WithoutJoiners(std::string_view text) {
  std::string bare;
  for (const char letter : text) {
    bare += letter;
    if (letter == kJoiner.back() && bare.ends_with(kJoiner))
      bare.resize(bare.size() - kJoiner.size());
  }
  return bare;
}

}  // namespace bottega::markdown
