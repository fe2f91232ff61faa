#include "core/source/syntax.hpp"

#include <chrono>

#include "core/source/query.hpp"
#include "core/source/tree_sitter.hpp"
#include "core/system/error.hpp"

namespace bottega::source {
namespace {

/// Recovering from errors can take the parser minutes in a file that only looks like source code.
constexpr auto kMostParseTime = std::chrono::seconds(5);
/// Matching a query takes time in proportion to the depth of each node.
constexpr std::size_t kMostDepth = 1000;

class Cursor {
 public:
  explicit Cursor(TSNode root) : cursor_(TREE_SITTER(ts_tree_cursor_new)(root)) {}
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor() { TREE_SITTER(ts_tree_cursor_delete)(&cursor_); }

  Visit Current() const {
    constexpr auto kErrorSymbol = static_cast<TSSymbol>(-1);
    const TSNode node = TREE_SITTER(ts_tree_cursor_current_node)(&cursor_);
    return {
        NodeOf(node), TREE_SITTER(ts_tree_cursor_current_field_id)(&cursor_),
        TREE_SITTER(ts_node_is_named)(node),
        TREE_SITTER(ts_node_symbol)(node) == kErrorSymbol || TREE_SITTER(ts_node_is_missing)(node)};
  }
  bool GoToChild() { return TREE_SITTER(ts_tree_cursor_goto_first_child)(&cursor_); }
  bool GoToSibling() { return TREE_SITTER(ts_tree_cursor_goto_next_sibling)(&cursor_); }
  bool GoToParent() { return TREE_SITTER(ts_tree_cursor_goto_parent)(&cursor_); }

 private:
  TSTreeCursor cursor_;
};

/// Every byte keeps its place, so that the tree fits the text as it is.
std::string WithoutHidden(const Language& language, std::string_view text) {
  constexpr std::size_t kLongestLine = 300;
  std::string shown(text);
  for (const std::string& hidden : language.hidden) {
    const Expression expression(hidden, "the language " + language.name);
    for (std::size_t begin = 0; begin < shown.size();) {
      std::string line = shown.substr(begin, shown.find('\n', begin) - begin);
      if (line.size() <= kLongestLine) expression.BlankGroupIn(line);
      shown.replace(begin, line.size(), line);
      begin += line.size() + 1;
    }
  }
  return shown;
}

bool IsTooDeep(const Syntax& syntax) {
  std::size_t depth = 0;
  bool is_too_deep = false;
  const auto enter = [&](const Visit& node) {
    is_too_deep = ++depth > kMostDepth || is_too_deep;
    // A short node has too few descendants to matter.
    return !is_too_deep && node.span.size() > kMostDepth / 4;
  };
  syntax.Walk(enter, [&] { --depth; });
  return is_too_deep;
}

}  // namespace

const Node* Match::Find(std::string_view capture) const {
  const auto found = std::ranges::find(captures, capture, &decltype(captures)::value_type::first);
  return found == captures.end() ? nullptr : &found->second;
}

std::string Match::Property(const std::string& name, const std::string& otherwise) const {
  return properties->contains(name) ? properties->at(name) : otherwise;
}

std::optional<Syntax> Syntax::Parse(const Language& language, std::string_view text) {
  if (text.size() > kMostSourceBytes) return std::nullopt;
  const Owned<TSParser> parser(TREE_SITTER(ts_parser_new)(), TREE_SITTER(ts_parser_delete));
  if (!TREE_SITTER(ts_parser_set_language)(parser.get(), GrammarOf(language))) {
    throw Failed("this system's tree-sitter library cannot load the grammar " + language.grammar,
                 "build bottega with the versions in grammars/package.json");
  }
  TREE_SITTER(ts_parser_set_timeout_micros)
  (parser.get(), std::chrono::microseconds(kMostParseTime).count());
  const std::string shown = WithoutHidden(language, text);
  TSTree* tree = TREE_SITTER(ts_parser_parse_string)(parser.get(), nullptr, shown.data(),
                                                     static_cast<std::uint32_t>(text.size()));
  if (tree == nullptr) return std::nullopt;
  Syntax syntax(language, text, {tree, TREE_SITTER(ts_tree_delete)});
  return IsTooDeep(syntax) ? std::nullopt : std::optional(syntax);
}

std::vector<Match> Syntax::Find(const std::string& query) const {
  return Query::Of(*language_, query).Run(TREE_SITTER(ts_tree_root_node)(tree_.get()), text_);
}

void Syntax::Walk(const std::function<bool(const Visit&)>& enter,
                  const std::function<void()>& leave) const {
  Cursor cursor(TREE_SITTER(ts_tree_root_node)(tree_.get()));
  while (true) {
    if (enter(cursor.Current()) && cursor.GoToChild()) continue;
    for (leave(); !cursor.GoToSibling(); leave()) {
      if (!cursor.GoToParent()) return;
    }
  }
}

}  // namespace bottega::source
