#include <pugixml.hpp>

#include "core/results/formats.hpp"

namespace bottega::results {
namespace {

Outcome OutcomeOfCase(const pugi::xml_node& test) {
  const std::string_view status = test.attribute("status").value();
  const std::string_view result = test.attribute("result").value();
  if (test.child("failure") || test.child("error") || status.starts_with("fail"))
    return Outcome::kFailed;
  const bool was_skipped =
      test.child("skipped") || status == "notrun" || status == "disabled" || result == "skipped";
  return was_skipped ? Outcome::kSkipped : Outcome::kPassed;
}

struct JunitWalker : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    const std::string_view kind = node.name();
    if (kind.starts_with("testsuite") &&
        (node.attribute("failures").as_int() > 0 || node.attribute("errors").as_int() > 0))
      counts_failures = true;
    if (kind != "testcase") return true;
    pugi::xml_node suite = node.parent();
    suite.remove_child(node.previous_sibling());  // It is read, and the report can use its memory.
    const Group group{
        .file = node.attribute("file").as_string(suite.attribute("file").value()),
        .name = node.attribute("classname").as_string(suite.attribute("name").value())};
    report.Add(group, node.attribute("name").value(), OutcomeOfCase(node),
               node.child("flakyFailure") || node.child("flakyError"));
    return true;
  }

  Report report;
  bool counts_failures = false;
};

}  // namespace

Report ReadJunit(std::string xml) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer_inplace(xml.data(), xml.size());
  if (!parsed) throw Damaged("is not XML: " + Lowercase(parsed.description()));
  if (!std::string_view(document.document_element().name()).starts_with("testsuite"))
    throw Damaged("is XML, but not JUnit's");
  JunitWalker walker;
  document.traverse(walker);
  if (walker.counts_failures && walker.report.Count(Outcome::kFailed) == 0)
    throw Damaged("counts failures, but names none");
  return std::move(walker.report);
}

}  // namespace bottega::results
