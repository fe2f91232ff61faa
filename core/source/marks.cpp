#include "core/source/marks.hpp"

#include "core/system/json_file.hpp"

namespace bottega::source {
namespace {

/// Code that raises such an error has not been written yet, so it is no handling of an error.
bool SaysItIsStub(std::string_view text) {
  return ContainsAny(text, {"NotImplementedE", "TODO", "\"todo\"", "'todo'"}) ||
         ContainsAny(Lowercase(text), {"not implemented", "not_implemented", "unimplemented",
                                       "not yet implemented", "errnotimplemented"});
}

Function FunctionIn(const Match& match, const Node& node, std::string_view text) {
  const Node* name = match.Find("name");
  const Node* body = match.Find("body");
  return {.name = name == nullptr ? "" : OneLine(name->span.In(text)),
          .line = name == nullptr ? node.line : name->line,
          .body = body == nullptr ? node.span : body->span,
          .empty_body = match.Property("body")};
}

void MarkMutation(const Syntax& syntax, const Match& match, const Node& node, Marks& marks) {
  const std::string code(node.span.In(syntax.text()));
  const auto& swaps = syntax.language().swaps;
  const std::string replacement = ReplaceAll(
      match.Property("becomes", swaps.contains(code) ? swaps.at(code) : code), "{{code}}", code);
  if (replacement != code)
    marks.mutations.emplace_back(match.pattern, Mutation{node.span, replacement});
}

void MarkRole(std::string_view capture, std::string_view code, Marks& marks) {
  if (marks.role != Role::kOrdinary) return;
  if (capture == "trivial") marks.role = Role::kTrivial;
  if (capture == "log" && !SaysItIsStub(code)) marks.role = Role::kLog;
  if (capture == "error_exit" && !SaysItIsStub(code)) marks.role = Role::kErrorExit;
}

void Mark(const Syntax& syntax, const Match& match, std::string_view capture, const Node& node,
          Marks& marks) {
  if (capture == "statement" && marks.placement.empty()) {
    marks.placement = match.Property("placement", "before");
    if (const Node* probed = match.Find("probed")) marks.probed = probed->span;
  } else if (capture == "function" && !marks.function) {
    marks.function = FunctionIn(match, node, syntax.text());
  } else if (capture == "exempt") {
    marks.region.Add({sdk::FromJson<Exemption>(json::value(match.Property("why")))});
  } else if (capture == "mutated") {
    MarkMutation(syntax, match, node, marks);
  }
  MarkRole(capture, node.span.In(syntax.text()), marks);
  marks.region.Add({.is_unmeasurable = capture == "unmeasurable", .is_test = capture == "test"});
  marks.is_literal |= capture == "literal";
  marks.is_comment |= capture == "comment";
  marks.is_attribute |= capture == "attribute";
  marks.is_not_statement |= capture == "not_statement";
  marks.is_body |= capture == "body";
  marks.is_before_prelude |= capture == "before_prelude";
}

}  // namespace

void Region::Add(const Region& other) {
  if (exemption == Exemption::kNone) exemption = other.exemption;
  is_unmeasurable |= other.is_unmeasurable;
  is_test |= other.is_test;
}

std::unordered_map<const void*, Marks> MarksOf(const Syntax& syntax) {
  std::unordered_map<const void*, Marks> marks;
  for (const Match& match : syntax.Find("code.scm")) {
    for (const auto& [capture, node] : match.captures) {
      if (!capture.starts_with('_')) Mark(syntax, match, capture, node, marks[node.id]);
    }
  }
  return marks;
}

}  // namespace bottega::source
