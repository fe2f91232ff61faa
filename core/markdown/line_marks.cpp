#include "core/markdown/line_marks.hpp"

#include "core/system/text.hpp"

namespace bottega::markdown {
namespace {

constexpr std::string_view kScriptTags = " script pre style textarea ";
constexpr std::string_view kBlockTags =
    " address article aside base basefont blockquote body caption center col colgroup dd details"
    " dialog dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6"
    " head header hr html iframe legend li link main menu menuitem nav noframes ol optgroup option"
    " p param section summary table tbody td tfoot th thead title tr track ul ";

bool IsGap(char letter) { return letter == ' ' || letter == '\t'; }
bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }
bool IsCapital(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool IsLetter(char letter) { return IsCapital(letter) || (letter >= 'a' && letter <= 'z'); }
bool FitsTagName(char letter) { return IsLetter(letter) || IsDigit(letter) || letter == '-'; }
bool FitsAttributeName(char letter) {
  return FitsTagName(letter) || letter == '_' || letter == ':' || letter == '.';
}
bool FitsBareValue(char letter) { return !Has(std::string_view(" \t\"'=<>`"), letter); }

/// Removes the start of `text` whose characters all fit, and gives that start.
template <class Test>
std::string_view TakeWhile(std::string_view& text, Test fits) {
  std::size_t size = 0;
  while (size < text.size() && fits(text[size])) ++size;
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(size);
  return taken;
}

std::string_view TakeRun(std::string_view& text) {
  return TakeWhile(text, [first = text.front()](char letter) { return letter == first; });
}

bool TakePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool IsOnlyGaps(std::string_view text) { return std::ranges::all_of(text, IsGap); }
bool EndsOrHasGap(std::string_view text) { return text.empty() || IsGap(text.front()); }

bool TakeAttributeValue(std::string_view& text) {
  TakeWhile(text, IsGap);
  if (!text.starts_with('"') && !text.starts_with('\''))
    return !TakeWhile(text, FitsBareValue).empty();
  const std::size_t close = text.find(text.front(), 1);
  if (close == std::string_view::npos) return false;
  text.remove_prefix(close + 1);
  return true;
}

/// Whether what follows the name of an opening tag is attributes, the tag's end and nothing more.
bool EndsOpeningTag(std::string_view text) {
  for (;;) {
    const bool has_gap = !TakeWhile(text, IsGap).empty();
    if (TakePrefix(text, ">") || TakePrefix(text, "/>")) return IsOnlyGaps(text);
    const std::string_view name = TakeWhile(text, FitsAttributeName);
    if (!has_gap || name.empty() || IsDigit(name[0]) || name[0] == '-' || name[0] == '.')
      return false;
    std::string_view value = text;
    TakeWhile(value, IsGap);
    if (!TakePrefix(value, "=")) continue;
    if (!TakeAttributeValue(value)) return false;
    text = value;
  }
}

bool EndsClosingTag(std::string_view text) {
  TakeWhile(text, IsGap);
  return TakePrefix(text, ">") && IsOnlyGaps(text);
}

bool IsTagIn(std::string_view tags, std::string_view name) {
  return Contains(tags, " " + Lowercase(name) + " ");
}

/// `text` is what follows the "<".
std::optional<HtmlBlock> OpeningTag(std::string_view text, bool is_in_paragraph) {
  const bool closes = TakePrefix(text, "/");
  const std::string_view name = TakeWhile(text, FitsTagName);
  if (name.empty() || !IsLetter(name.front())) return std::nullopt;
  const bool ends_name = EndsOrHasGap(text) || text.starts_with('>');
  if (!closes && ends_name && IsTagIn(kScriptTags, name)) return HtmlBlock::kScript;
  if ((ends_name || text.starts_with("/>")) && IsTagIn(kBlockTags, name))
    return HtmlBlock::kUntilBlankLine;
  if (is_in_paragraph || !(closes ? EndsClosingTag(text) : EndsOpeningTag(text)))
    return std::nullopt;
  return HtmlBlock::kUntilBlankLine;
}

bool ClosesScript(std::string_view line) {
  for (auto at = line.find("</"); at != std::string_view::npos; at = line.find("</")) {
    line.remove_prefix(at + 2);
    const std::string_view name = TakeWhile(line, IsLetter);
    if (line.starts_with('>') && IsTagIn(kScriptTags, name)) return true;
  }
  return false;
}

}  // namespace

int HeadingLevel(std::string_view line) {
  constexpr std::size_t kMostHashes = 6;
  if (line.front() != '#') return 0;
  const std::size_t hashes = TakeRun(line).size();
  return hashes <= kMostHashes && EndsOrHasGap(line) ? static_cast<int>(hashes) : 0;
}

int UnderlineLevel(std::string_view line) {
  const char mark = line.front();
  if (mark != '=' && mark != '-') return 0;
  TakeRun(line);
  if (!IsOnlyGaps(line)) return 0;
  return mark == '=' ? 1 : 2;
}

bool IsRule(std::string_view line) {
  const char mark = line.front();
  if (mark != '*' && mark != '-' && mark != '_') return false;
  const auto fits = [mark](char letter) { return letter == mark || IsGap(letter); };
  return std::ranges::all_of(line, fits) && std::ranges::count(line, mark) >= 3;
}

bool DefinesLink(std::string_view line) {
  if (!TakePrefix(line, "[")) return false;
  const auto name = TakeWhile(line, [](char letter) { return letter != '[' && letter != ']'; });
  if (IsOnlyGaps(name) || !TakePrefix(line, "]:")) return false;
  TakeWhile(line, IsGap);
  if (TakeWhile(line, [](char letter) { return !IsGap(letter); }).empty()) return false;
  TakeWhile(line, IsGap);
  return line.empty() || Has(std::string_view("\"'("), line.front());
}

std::size_t ListMarkerSize(std::string_view line, bool is_in_paragraph) {
  constexpr std::size_t kMostDigits = 9;
  const std::string_view number = TakeWhile(line, IsDigit);
  if (number.size() > kMostDigits || line.empty()) return 0;
  if (!Has(std::string_view(number.empty() ? "-+*" : ".)"), line.front())) return 0;
  line.remove_prefix(1);
  if (!EndsOrHasGap(line)) return 0;
  const bool is_first = number.empty() || (number.ends_with('1') &&
                                           number.find_first_not_of('0') == number.size() - 1);
  return is_in_paragraph && (!is_first || IsOnlyGaps(line)) ? 0 : number.size() + 1;
}

std::string_view OpeningFence(std::string_view line) {
  if (line.front() != '`' && line.front() != '~') return {};
  const std::string_view fence = TakeRun(line);
  if (fence.size() < 3 || (fence.front() == '`' && Contains(line, "`"))) return {};
  return fence.substr(0, kLongestFence);
}

bool ClosesFence(std::string_view line, std::string_view fence) {
  return line.front() == fence.front() && TakeRun(line).size() >= fence.size() && IsOnlyGaps(line);
}

std::optional<HtmlBlock> OpeningHtml(std::string_view line, bool is_in_paragraph) {
  if (line.front() != '<') return std::nullopt;
  if (line.starts_with("<!--")) return HtmlBlock::kComment;
  if (line.starts_with("<?")) return HtmlBlock::kInstruction;
  if (line.starts_with("<![CDATA[")) return HtmlBlock::kData;
  if (line.starts_with("<!") && line.size() > 2 && IsCapital(line[2]))
    return HtmlBlock::kDeclaration;
  return OpeningTag(line.substr(1), is_in_paragraph);
}

bool ClosesHtml(std::string_view line, HtmlBlock block) {
  switch (block) {
    case HtmlBlock::kScript:
      return ClosesScript(line);
    case HtmlBlock::kComment:
      return Contains(line, "-->");
    case HtmlBlock::kInstruction:
      return Contains(line, "?>");
    case HtmlBlock::kData:
      return Contains(line, "]]>");
    case HtmlBlock::kDeclaration:
      return Contains(line, ">");
    default:
      return false;
  }
}

}  // namespace bottega::markdown
