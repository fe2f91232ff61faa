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

bool IsSuite(const pugi::xml_node& node) {
  return std::string_view(node.name()).starts_with("testsuite");
}

/// GoogleTest writes such entries when it only lists its tests, as CMake has it do after linking.
bool IsOnlyListed(const pugi::xml_node& test) {
  const std::string_view top = test.parent().parent().attribute("name").value();
  return top == "AllTests" && !test.attribute("status") && !test.attribute("time") &&
         !test.first_child();
}

struct JunitWalker : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    const std::string_view kind = node.name();
    if (IsSuite(node) &&
        (node.attribute("failures").as_int() > 0 || node.attribute("errors").as_int() > 0))
      counts_failures = true;
    pugi::xml_node suite = node.parent();
    if ((kind == "error" || kind == "failure") && IsSuite(suite)) TakeFailureOf(suite);
    if (kind != "testcase") return true;
    suite.remove_child(node.previous_sibling());  // It is read, and the report can use its memory.
    if (!IsOnlyListed(node)) TakeCase(node, suite);
    return true;
  }

  void TakeCase(const pugi::xml_node& test, const pugi::xml_node& suite) {
    const Group group{
        .file = test.attribute("file").as_string(suite.attribute("file").value()),
        .name = test.attribute("classname").as_string(suite.attribute("name").value())};
    const std::string_view name = test.attribute("name").value();
    const std::string_view error = test.child("error").attribute("message").value();
    if (error == "collection failure") return report.AddUnloaded(group, name);
    report.Add(group, name, OutcomeOfCase(test),
               test.child("flakyFailure") || test.child("flakyError"));
  }

  void TakeFailureOf(const pugi::xml_node& suite) {
    const Group group{suite.attribute("file").value(), suite.attribute("name").value()};
    constexpr std::string_view kName = "(the suite itself)";
    if (!suite.child("testcase") && !suite.child("testsuite"))
      return report.AddUnloaded(group, kName);
    report.Add(group, kName, Outcome::kFailed);
  }

  Report report;
  bool counts_failures = false;
};

}  // namespace

Report ReadJunit(std::string xml) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_buffer_inplace(xml.data(), xml.size());
  if (!parsed) throw Damaged("is not XML: " + Lowercase(parsed.description()));
  if (!IsSuite(document.document_element())) throw Damaged("is XML, but not JUnit's");
  JunitWalker walker;
  document.traverse(walker);
  if (walker.counts_failures && walker.report.Count(Outcome::kFailed) == 0)
    throw Damaged("counts failures, but names none");
  return std::move(walker.report);
}

}  // namespace bottega::results
