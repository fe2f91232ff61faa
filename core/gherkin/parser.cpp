#include "core/gherkin/parser.hpp"

#include <fmt/core.h>

#include "core/gherkin/line.hpp"

namespace bottega::gherkin {
namespace {

constexpr std::size_t kQuotedBytes = 60;

bool TakesSteps(Kind kind) { return kind == Kind::kBackground || kind == Kind::kScenario; }
bool HoldsScenarios(Kind kind) { return kind == Kind::kFeature || kind == Kind::kRule; }

/// Recursive descent over lines. Blank lines and comments are taken only along with what follows
/// them, so that a comment stays with the block that it introduces.
class Parser {
 public:
  Parser(std::string_view text, const std::string& file, const Languages& languages)
      : file_(file), texts_(Split(text, '\n')), lines_(texts_.begin(), texts_.end()) {
    keywords_ = ChosenKeywords(languages);
  }

  std::optional<Block> ReadDocument() {
    if (Upcoming() == lines_.size()) {
      const auto language = std::ranges::find_if(
          lines_, [](const Line& line) { return line.Language().has_value(); });
      if (language == lines_.end()) return std::nullopt;
      throw Fault(static_cast<std::size_t>(language - lines_.begin()),
                  "nothing follows this language", "add a feature, or delete the file");
    }
    if (!Comes(Kind::kFeature)) throw MissingFeature();
    Block feature = ReadBlock(Kind::kFeature);
    if (Upcoming() < lines_.size()) throw Unexpected();
    return feature;
  }

 private:
  const Keywords* ChosenKeywords(const Languages& languages) const {
    for (std::size_t at = 0, end = Upcoming(); at < end; ++at) {
      const auto code = lines_[at].Language();
      if (!code) continue;
      const auto found = languages.find(std::string(*code));
      if (found != languages.end()) return &found->second;
      Strings known;
      for (const auto& language : languages) known.push_back(language.first);
      throw Fault(at, fmt::format("'{}' is not a Gherkin language", Clipped(*code, kQuotedBytes)),
                  "use one of " + Join(known, ", "));
    }
    return &languages.at("en");
  }

  const Strings& WordsFor(Kind kind) const {
    switch (kind) {
      case Kind::kFeature:
        return keywords_->feature;
      case Kind::kRule:
        return keywords_->rule;
      case Kind::kBackground:
        return keywords_->background;
      case Kind::kScenario:
        return keywords_->scenario;
      case Kind::kExamples:
        break;
    }
    return keywords_->examples;
  }

  bool IsHeading(std::size_t at, Kind kind) const {
    return at < lines_.size() && lines_[at].TitleAfter(WordsFor(kind));
  }
  bool IsStep(std::size_t at) const {
    return at < lines_.size() && lines_[at].StartsWithAny(keywords_->step);
  }
  bool IsRow(std::size_t at) const { return at < lines_.size() && lines_[at].IsRow(); }
  bool IsFence(std::size_t at) const { return at < lines_.size() && !lines_[at].Fence().empty(); }

  std::size_t SkipFiller(std::size_t at) const {
    while (at < lines_.size() && (lines_[at].IsBlank() || lines_[at].IsComment())) ++at;
    return at;
  }

  /// The next line that is neither blank nor a comment.
  std::size_t Upcoming() const { return SkipFiller(next_); }

  std::size_t AfterTags() const {
    std::size_t at = Upcoming();
    for (; at < lines_.size() && lines_[at].IsTags(); at = SkipFiller(at + 1)) TagsAt(at);
    return at;
  }

  Strings TagsAt(std::size_t at) const {
    if (auto tags = lines_[at].Tags()) return *tags;
    throw Fault(at, "a tag may not hold a space: " + Quoted(at),
                "start each tag with @, and give the tags a line of their own");
  }

  bool Comes(Kind kind) const {
    return IsHeading(kind == Kind::kBackground ? Upcoming() : AfterTags(), kind);
  }

  Block ReadBlock(Kind kind) {
    Block block;
    block.kind = kind;
    while (lines_[next_].IsBlank()) ++next_;
    const std::size_t first = next_;
    ReadHeading(block);
    const std::size_t indent = lines_[next_ - 1].indent();
    ReadDescription(block);
    while (TakesSteps(kind) && IsStep(Upcoming())) ReadStep(block);
    if (kind == Kind::kExamples) ReadTable(block);
    if (!HoldsScenarios(kind)) ReadLastComments(block, indent);
    for (std::size_t at = first; at < next_; ++at) block.source += texts_[at] + "\n";
    ReadChildren(block);
    return block;
  }

  void ReadChildren(Block& block) {
    const auto read_all = [&](Kind kind) {
      while (Comes(kind)) block.children.push_back(ReadBlock(kind));
    };
    if (block.kind == Kind::kScenario) read_all(Kind::kExamples);
    if (!HoldsScenarios(block.kind)) return;
    if (Comes(Kind::kBackground)) block.children.push_back(ReadBlock(Kind::kBackground));
    read_all(Kind::kScenario);
    if (block.kind == Kind::kFeature) read_all(Kind::kRule);
  }

  void ReadHeading(Block& block) {
    for (const std::size_t heading = AfterTags(); next_ < heading; ++next_) {
      if (lines_[next_].IsComment()) block.comments_above.emplace_back(lines_[next_].content());
      if (!lines_[next_].IsTags()) continue;
      for (std::string& tag : TagsAt(next_)) block.tags.push_back(std::move(tag));
    }
    block.title = lines_[next_].TitleAfter(WordsFor(block.kind)).value_or("");
    block.line = NumberOf(next_++);
  }

  /// Any line that cannot follow a heading of this kind is its description, whatever it looks like.
  bool EndsDescription(std::size_t at, Kind kind) const {
    if (at == lines_.size() || lines_[at].IsTags()) return true;
    if (IsHeading(at, Kind::kScenario) || IsHeading(at, Kind::kRule)) return true;
    if (HoldsScenarios(kind)) return IsHeading(at, Kind::kBackground);
    if (kind != Kind::kBackground && IsHeading(at, Kind::kExamples)) return true;
    return TakesSteps(kind) ? IsStep(at) : IsRow(at);
  }

  void ReadDescription(Block& block) {
    while (!EndsDescription(Upcoming(), block.kind)) {
      const std::size_t at = Take(block);
      const bool is_bullet = lines_[at].content().starts_with('*');
      const bool is_narrative = lines_[at].StartsWithAny(keywords_->conjunction) &&
                                !Has(block.steplike_lines, NumberOf(at) - 1);
      if (IsStep(at) && !is_bullet && !is_narrative) block.steplike_lines.push_back(NumberOf(at));
      if (IsWronglySpaced(at)) block.wrongly_spaced_lines.push_back(NumberOf(at));
      if (ResemblesScenario(at)) block.headinglike_lines.push_back(NumberOf(at));
    }
  }

  bool IsWronglySpaced(std::size_t at) const {
    const std::string plain =
        ReplaceAll(ReplaceAll(lines_[at].content(), "\u00A0", " "), "\u202F", " ");
    const auto has_keyword = [&](const Line& line) {
      return (line.StartsWithAny(keywords_->step) && !line.StartsWithAny({"* "})) ||
             line.TitleAfter(keywords_->scenario) || line.TitleAfter(keywords_->feature);
    };
    return has_keyword(Line(plain)) && !has_keyword(lines_[at]);
  }

  bool ResemblesScenario(std::size_t at) const {
    const std::string_view content = lines_[at].content();
    const std::size_t colon = content.find(':');
    if (colon == std::string_view::npos) return false;
    const std::string word = Lowercase(Line(content.substr(0, colon)).content());
    return std::ranges::count(keywords_->scenario, word, Lowercase) > 0;
  }

  /// A step may have one table and one doc string, in either order.
  void ReadStep(Block& block) {
    block.steps.emplace_back(lines_[Take(block)].content());
    const bool table_is_first = IsRow(Upcoming());
    if (table_is_first) ReadTable(block);
    if (IsFence(Upcoming())) ReadDocString(block);
    if (!table_is_first) ReadTable(block);
  }

  void ReadTable(Block& block) {
    const std::size_t first = Upcoming();
    const std::size_t width = IsRow(first) ? lines_[first].CellCount() : 0;
    while (IsRow(Upcoming())) {
      const std::size_t at = Take(block);
      const std::size_t cells = lines_[at].CellCount();
      if (cells == width) continue;
      throw Fault(at, fmt::format("the table is {} wide, but this row is {}", width, cells),
                  R"(end every cell with |, and write \| for a bar inside a cell)");
    }
  }

  void ReadDocString(Block& block) {
    const std::size_t opening = Take(block);
    const std::string_view fence = lines_[opening].Fence();
    while (next_ < lines_.size()) {
      if (lines_[next_++].Fence() == fence) return;
    }
    throw Fault(opening, "this doc string is never closed",
                fmt::format("end it with {} on a line of its own", fence));
  }

  /// Comments that are indented under a heading are its own, and not the next one's.
  void ReadLastComments(Block& block, std::size_t indent) {
    for (std::size_t at = next_, end = Upcoming(); at < end; ++at) {
      if (lines_[at].IsBlank()) continue;
      if (lines_[at].indent() <= indent) return;
      block.comments_within.emplace_back(lines_[at].content());
      next_ = at + 1;
    }
  }

  /// Moves past the upcoming line, and returns where it is.
  std::size_t Take(Block& block) {
    for (const std::size_t end = Upcoming(); next_ < end; ++next_) {
      if (lines_[next_].IsComment()) block.comments_within.emplace_back(lines_[next_].content());
    }
    return next_++;
  }

  static int NumberOf(std::size_t at) { return static_cast<int>(at) + 1; }

  std::string Quoted(std::size_t at) const {
    return "'" + Clipped(OneLine(lines_[at].content()), kQuotedBytes) + "'";
  }

  Error Fault(std::size_t at, const std::string& problem, std::string hint) const {
    return RefusedAt(file_, NumberOf(at), problem, std::move(hint));
  }

  Error MissingFeature() const {
    const std::size_t at = AfterTags();
    if (at == lines_.size() || IsWronglySpaced(at)) return Unexpected();
    return Fault(at, fmt::format("expected '{}:', not {}", keywords_->feature.front(), Quoted(at)),
                 "put that heading first; for another language, start with a line such as "
                 "'# language: fr'");
  }

  Error Unexpected() const {
    const std::size_t at = AfterTags();
    if (at == lines_.size()) {
      return Fault(Upcoming(), "nothing follows these tags", "put tags above what they describe");
    }
    if (IsWronglySpaced(at)) return NoBreakSpaceAt(file_, NumberOf(at));
    return Fault(at, Quoted(at) + " cannot stand here", AdviceFor(at));
  }

  std::string AdviceFor(std::size_t at) const {
    if (IsHeading(at, Kind::kFeature)) return "give each feature a file of its own";
    if (IsHeading(at, Kind::kBackground)) {
      return "a feature or rule has one background, with no tags, before its scenarios";
    }
    if (IsHeading(at, Kind::kExamples)) return "examples follow the steps of a scenario";
    if (at != Upcoming()) return "tags go directly above a feature, rule, scenario or examples";
    if (IsStep(at)) return "a scenario's steps come before its examples";
    if (IsRow(at) || IsFence(at)) return "a step takes at most one table and one doc string";
    Strings starts;
    for (const std::string& word : keywords_->scenario) starts.push_back("'" + word + ":'");
    for (const std::string& word : keywords_->step) starts.push_back("'" + word + "'");
    return fmt::format("start the line with # or with one of {}, in that letter case",
                       Join(starts, ", "));
  }

  std::string file_;
  Strings texts_;
  std::vector<Line> lines_;  ///< They point into `texts_`.
  const Keywords* keywords_ = nullptr;
  std::size_t next_ = 0;
};

}  // namespace

std::optional<Block> Parse(std::string_view text, const std::string& file,
                           const Languages& languages) {
  const std::string normalized = Normalized(text);
  RequireUtf8(normalized, file);
  return Parser(normalized, file, languages).ReadDocument();
}

Error RefusedAt(const std::string& file, int line, const std::string& problem, std::string hint) {
  return Refused(fmt::format("{}:{}: {}", file, line, problem), std::move(hint));
}

Error NoBreakSpaceAt(const std::string& file, int line) {
  return RefusedAt(file, line, "a no-break space stands in or after this line's keyword",
                   "type a plain space there");
}

}  // namespace bottega::gherkin
