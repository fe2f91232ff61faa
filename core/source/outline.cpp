#include "core/source/outline.hpp"

#include <boost/container_hash/hash.hpp>

#include "core/source/marks.hpp"

namespace bottega::source {
namespace {

/// Statements that follow each other in one branch, body or file.
using Block = std::vector<std::size_t>;

/// Whether a branch does nothing but report: it ends by passing an error on, after little more than
/// cleaning up, or it logs and leaves.
Exemption ExemptionOf(const Block& branch, const std::vector<Statement>& statements) {
  constexpr std::size_t kMostBeforeError = 4;
  const auto count = [&](Role role) {
    return std::ranges::count(branch, role, [&](std::size_t at) { return statements[at].role; });
  };
  const auto ordinary = static_cast<std::size_t>(count(Role::kOrdinary));
  if (count(Role::kErrorExit) > 0 && ordinary <= kMostBeforeError) return Exemption::kError;
  return count(Role::kLog) > 0 && ordinary == 0 ? Exemption::kLog : Exemption::kNone;
}

class OutlineBuilder {
 public:
  explicit OutlineBuilder(const Syntax& syntax) : text_(syntax.text()), marks_(MarksOf(syntax)) {
    if (text_.starts_with(kByteOrderMark)) outline_.prelude_at = read_ = kByteOrderMark.size();
    syntax.Walk([this](const Visit& node) { return Enter(node); }, [this] { Leave(); });
    for (auto& [statement, mutations] : mutations_) {
      for (auto& [pattern, mutation] : mutations)
        outline_.statements[statement].mutations.push_back(std::move(mutation));
    }
  }

  Outline Take() { return std::move(outline_); }

 private:
  enum class Text { kLiteral, kPunctuation, kBetweenNodes };
  /// What a node hands down to its children.
  struct Scope {
    Region region;
    std::optional<std::size_t> statement;
    std::optional<std::size_t> function;
    bool is_broken = false;
  };
  /// A node that the walk has entered and not left.
  struct Frame {
    Visit node;
    Scope scope;
    bool has_children = false;
    bool is_branch = true;
    bool is_function = false;
    bool is_statement = false;
    std::map<unsigned, Block> blocks;  ///< Its children that are statements, by their field.
    /// The attributes among its children that wait for the node which they belong to.
    std::optional<std::size_t> attributes_begin;
    Region attributes;
  };

  bool Enter(Visit node) {
    static const Marks kUnmarked;
    const auto found = marks_.find(node.id);
    const Marks& marks = found == marks_.end() ? kUnmarked : found->second;
    ReadUpTo(node.span.begin, Text::kBetweenNodes);
    frames_.back().has_children = true;
    Frame frame{.node = node, .scope = frames_.back().scope};
    frame.is_branch = !marks.is_body && frames_.size() > 1;
    frame.scope.region.Add(marks.region);
    if (marks.is_before_prelude) outline_.prelude_at = node.span.end;
    if (marks.is_attribute) {
      HoldAttribute(node, marks.region);
    } else if (!marks.is_comment) {
      TakeAttributes(frame);
      Open(frame, marks);
    }
    // An attribute does not know yet whether it belongs to a test, so it is read with its node.
    if (marks.is_attribute && !marks.is_comment) attribute_text_ += OneLine(node.span.In(text_));
    const bool is_skipped = marks.is_comment || marks.is_attribute;
    if (is_skipped) read_ = std::max(read_, node.span.end);
    frames_.push_back(std::move(frame));
    if (is_skipped) return false;
    if (!attribute_text_.empty()) Absorb(std::exchange(attribute_text_, {}));
    if (marks.is_literal) Absorb("literal");
    return !marks.is_literal;
  }

  void HoldAttribute(const Visit& node, const Region& region) {
    Frame& parent = frames_.back();
    if (!parent.attributes_begin) parent.attributes_begin = node.span.begin;
    parent.attributes.Add(region);
  }

  void TakeAttributes(Frame& frame) {
    Frame& parent = frames_.back();
    frame.node.span.begin =
        std::exchange(parent.attributes_begin, {}).value_or(frame.node.span.begin);
    frame.scope.region.Add(std::exchange(parent.attributes, {}));
    const bool is_at_top = frames_.size() == 2;
    if (is_at_top && frame.scope.region.is_test) outline_.inline_tests.push_back(frame.node.span);
  }

  void Open(Frame& frame, const Marks& marks) {
    Scope& scope = frame.scope;
    const bool begins_error = frame.node.is_error && !scope.is_broken;
    scope.is_broken |= frame.node.is_error;
    if (begins_error && scope.statement) outline_.statements[*scope.statement].is_broken = true;
    // An error stands for the statements that it hides.
    if (begins_error || (!marks.placement.empty() && !marks.is_not_statement))
      OpenStatement(frame, marks);
    if (marks.function) {
      frame.is_function = true;
      scope.is_broken = false;  // The parser has found its footing again.
      scope.function = outline_.functions.size();
      outline_.functions.push_back(*marks.function);
      outline_.functions.back().first_statement = outline_.statements.size();
    }
    if (scope.statement && !marks.mutations.empty())
      mutations_[*scope.statement].insert(marks.mutations.begin(), marks.mutations.end());
  }

  void OpenStatement(Frame& frame, const Marks& marks) {
    Scope& scope = frame.scope;
    if (marks.role == Role::kErrorExit) scope.region.Add({Exemption::kError});
    if (marks.role == Role::kLog) scope.region.Add({Exemption::kLog});
    const std::size_t depth = scope.statement ? outline_.statements[*scope.statement].depth + 1 : 0;
    scope.statement = outline_.statements.size();
    frame.is_statement = true;
    frames_.back().blocks[frame.node.field].push_back(*scope.statement);
    outline_.statements.push_back({.span = frame.node.span,
                                   .line = frame.node.line,
                                   .lead = std::exchange(lead_, 0),
                                   .depth = depth,
                                   .function = scope.function,
                                   .probed = marks.probed.value_or(frame.node.span),
                                   .placement = marks.placement,
                                   .role = marks.role,
                                   .exemption = scope.region.exemption,
                                   .is_broken = scope.is_broken,
                                   .is_unmeasurable = scope.region.is_unmeasurable,
                                   .is_test = scope.region.is_test});
    // In Python, moving a statement into a branch changes only its indentation.
    boost::hash_combine(scope.region.is_test ? outline_.tests : outline_.code, depth);
    if (scope.function) boost::hash_combine(outline_.functions[*scope.function].fingerprint, depth);
  }

  void Leave() {
    const Frame& frame = frames_.back();
    const Text whole = frame.node.is_named ? Text::kLiteral : Text::kPunctuation;
    ReadUpTo(frame.node.span.end, frame.has_children ? Text::kBetweenNodes : whole);
    if (frame.is_statement) lead_ = 0;
    if (frame.is_function) CloseFunction(*frame.scope.function);
    if (frame.is_branch) {
      for (const auto& [field, branch] : frame.blocks) Exempt(branch);
    }
    frames_.pop_back();
  }

  void CloseFunction(std::size_t index) {
    outline_.functions[index].end_statement = outline_.statements.size();
    if (const auto outer = frames_[frames_.size() - 2].scope.function) {
      boost::hash_combine(outline_.functions[*outer].fingerprint,
                          outline_.functions[index].fingerprint);
    }
  }

  void Exempt(const Block& branch) {
    std::vector<Statement>& all = outline_.statements;
    const Exemption exemption = ExemptionOf(branch, all);
    if (exemption == Exemption::kNone) return;
    const std::size_t end = all[branch.back()].span.end;
    for (std::size_t at = branch.front(); at < all.size() && all[at].span.begin < end; ++at) {
      if (all[at].exemption == Exemption::kNone) all[at].exemption = exemption;
    }
  }

  /// Gives the text before `end` to the node that is open.
  void ReadUpTo(std::size_t end, Text kind) {
    if (end <= read_) return;
    std::string_view token = Span{std::exchange(read_, end), end}.In(text_);
    if (kind != Text::kLiteral) token = Trim(token);
    // Formatters add and remove separators, and change quotation marks.
    if (token.empty() || (kind == Text::kPunctuation && (token == "," || token == ";"))) return;
    Absorb(token == "'" ? "\"" : token);
  }

  void Absorb(std::string_view token) {
    const Scope& scope = frames_.back().scope;
    const std::size_t hash = std::hash<std::string_view>{}(token);
    boost::hash_combine(lead_, hash);
    boost::hash_combine(scope.region.is_test ? outline_.tests : outline_.code, hash);
    if (scope.statement)
      boost::hash_combine(outline_.statements[*scope.statement].fingerprint, hash);
    if (scope.function) boost::hash_combine(outline_.functions[*scope.function].fingerprint, hash);
  }

  std::string_view text_;
  std::unordered_map<const void*, Marks> marks_;
  Outline outline_;
  std::vector<Frame> frames_{Frame{}};  ///< The first stands above the tree's root.
  std::size_t read_ = 0;
  Fingerprint lead_ = 0;
  std::string attribute_text_;
  /// For each statement, by the order of the patterns.
  std::map<std::size_t, std::multimap<std::size_t, Mutation>> mutations_;
};

}  // namespace

Outline OutlineOf(const Syntax& syntax) { return OutlineBuilder(syntax).Take(); }

std::optional<Outline> OutlineOf(const Language& language, std::string_view text) {
  const std::optional<Syntax> syntax = Syntax::Parse(language, text);
  return syntax ? std::optional(OutlineOf(*syntax)) : std::nullopt;
}

bool HaveSameCode(const std::string& path, std::string_view one, std::string_view other) {
  const Language* language = LanguageOf(path, other);
  if (language == nullptr) return false;
  const std::optional<Outline> first = OutlineOf(*language, one);
  const std::optional<Outline> second = OutlineOf(*language, other);
  return first && second && first->code == second->code;
}

}  // namespace bottega::source
