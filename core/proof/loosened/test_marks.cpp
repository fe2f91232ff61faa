#include "core/proof/loosened/test_marks.hpp"

#include <set>

#include "core/source/outline.hpp"

namespace bottega::proof {
namespace {

using source::Node;
using source::Span;

class MarkReader {
 public:
  MarkReader(const source::Syntax& syntax, bool is_test_file)
      : text_(syntax.text()), outline_(source::OutlineOf(syntax)), is_test_file_(is_test_file) {
    for (const source::Match& match : syntax.Find("tests.scm")) {
      for (const auto& [capture, node] : match.captures)
        nodes_[capture].emplace(node.span.begin, node);
      const Node* test = match.Find("test");
      if (test != nullptr && IsTestCode(*test))
        names_.emplace(test->span.begin, *match.Find("name"));
    }
  }

  TestMarks Read() {
    std::erase_if(nodes_["test"], [&](const auto& test) { return !names_.contains(test.first); });
    TestMarks marks{.checking_helpers = CheckingHelpers(),
                    .onlys = Snippets("only", true),
                    .under_test = Snippets("under_test", false),
                    .uncovered = Snippets("uncovered", false),
                    .silencers = Snippets("silencer", std::nullopt)};
    std::size_t end_of_last = 0;
    for (const auto& [begin, test] : nodes_["test"]) {
      // A subtest is part of the test around it.
      if (begin < end_of_last) continue;
      marks.tests.push_back(TestAt(test, end_of_last));
      end_of_last = test.span.end;
    }
    return marks;
  }

 private:
  bool IsTestCode(const Node& node) const {
    return is_test_file_ || std::ranges::any_of(outline_.inline_tests, [&](const Span& tests) {
             return tests.Holds(node.span);
           });
  }

  Snippet SnippetOf(const Node& node) const { return {OneLine(node.span.In(text_)), node.line}; }

  /// `in_tests` chooses those in tests, those in other code, or all.
  std::vector<Snippet> Snippets(std::string_view capture, std::optional<bool> in_tests) {
    std::vector<Snippet> snippets;
    for (const auto& [begin, node] : nodes_[capture]) {
      if (!in_tests || IsTestCode(node) == *in_tests) snippets.push_back(SnippetOf(node));
    }
    return snippets;
  }

  auto StartingIn(std::string_view capture, const Span& span) {
    const auto& nodes = nodes_[capture];
    return std::ranges::subrange(nodes.lower_bound(span.begin), nodes.lower_bound(span.end));
  }

  WrittenTest TestAt(const Node& node, std::size_t end_of_last) {
    const Node& name = names_.at(node.span.begin);
    WrittenTest test{.name = ReplaceAll(OneLine(name.span.In(text_)), "'", "\""),
                     .line = name.line,
                     .text = std::string(node.span.In(text_))};
    std::size_t end_of_assertion = 0;
    for (const auto& [begin, assertion] : StartingIn("assertion", node.span)) {
      if (begin < end_of_assertion) continue;
      test.assertions.push_back({SnippetOf(assertion), nodes_["exact"].contains(begin)});
      end_of_assertion = assertion.span.end;
    }
    // A mark may stand before its test, as an attribute or a skipped group does.
    for (const auto& [begin, skip] : StartingIn("skip", {end_of_last, node.span.end})) {
      if (!test.skip && !IsInOtherFunction(skip.span, node.span)) test.skip = SnippetOf(skip);
    }
    return test;
  }

  bool IsInOtherFunction(const Span& mark, const Span& test) const {
    return !test.Holds(mark) && std::ranges::any_of(outline_.functions, [&](const auto& function) {
      return function.body.Holds(mark) && !function.body.Holds(test);
    });
  }

  Strings CheckingHelpers() {
    Strings helpers;
    for (const source::Function& function : outline_.functions) {
      if (!function.name.empty() && !StartingIn("assertion", function.body).empty())
        helpers.push_back(function.name);
    }
    return helpers;
  }

  std::string_view text_;
  source::Outline outline_;
  bool is_test_file_;
  std::map<std::string_view, std::map<std::size_t, Node>> nodes_;  ///< By capture, and by start.
  std::map<std::size_t, Node> names_;                              ///< By the start of the test.
};

}  // namespace

TestMarks MarksIn(const source::Language& language, std::string_view text, bool is_test_file) {
  const auto syntax = text.empty() ? std::nullopt : source::Syntax::Parse(language, text);
  return syntax ? MarkReader(*syntax, is_test_file).Read() : TestMarks{};
}

}  // namespace bottega::proof
