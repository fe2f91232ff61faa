// Takes the input as a task.md that the user saved, and then as an agent's text.
#include "core/system/error.hpp"
#include "fuzz.hpp"
#include "support/insertion.hpp"

namespace bottega {
namespace {

using task::Document;
using task::Item;
using task::Part;

void RequireNo(const std::string& harm) { Require(harm.empty(), harm); }

void TakeAsDocument(std::string_view saved) {
  Document document(saved);
  Require(Document(document.Saved()).text() == document.text(), "saving changed the text");
  const bool can_be_approved = task::ProblemsWithPlan(document, false).empty();
  if (!can_be_approved) return;

  const std::size_t count = document.Items().size();
  document.AssignIds(0);
  Strings ids;
  for (const Item& item : document.Items()) ids.push_back(item.id);
  Require(ids.size() == count && !Has(ids, ""), "numbering lost or missed an item");

  const std::string plan = document.Plan();
  for (const bool ticked : {true, false}) {
    document.Tick(ids, ticked);
    Require(document.Plan() == plan, "ticking changed the plan");
  }
  try {
    RequireNo(task::HarmOfInserting(document, Part::kFindings, "Findings:\n\n- One"));
  } catch (const Error& error) {
    Require(Contains(error.what(), "never closed"), error.what());
  }
}

void TakeAsAgentText(std::string_view text) {
  static const Document document(
      "# Task\n\n## Original Request\n\nPlease.\n\n## To-Do List\n\n- [ ] [T1] One\n\n"
      "## Review Findings\n\n## Verdict\n\nMerge.\n");
  RequireNo(task::HarmOfInserting(document, Part::kFindings, text));
  RequireNo(task::HarmOfPlanning(document, text));
}

}  // namespace

void Fuzz(std::string_view input) {
  TakeAsDocument(input);
  TakeAsAgentText(input);
}

}  // namespace bottega
