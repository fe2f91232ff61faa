#include "core/task/pull_body.hpp"

#include <fmt/core.h>

#include "core/markdown/inert.hpp"
#include "core/proof/telling.hpp"
#include "core/task/approval.hpp"

namespace bottega::task {
namespace {

bool HasTests(const proof::Evidence& evidence) {
  return std::ranges::any_of(evidence.proofs, [](const auto& one) { return !one.command.empty(); });
}

std::string OpeningOf(const State& state, const Document& document) {
  constexpr std::size_t kRequestBytes = 5000;
  std::string opening = BodySection("Request", document.Body(Part::kRequest), kRequestBytes);
  if (!state.created.orders.needs_planner()) return opening;

  std::string open;
  for (const Item& item : document.Items()) {
    if (!item.ticked) open += "- [ ] " + proof::InlineText(item.words) + "\n";
  }
  return markdown::Inert(BodySection("Overview", document.Body(Part::kOverview))) + opening +
         markdown::Inert(BodySection("Items of the plan that are not ticked", open, kRequestBytes));
}

}  // namespace

std::vector<Caveat> CaveatsOn(const State& state, const Document& document,
                              const std::string& tree) {
  std::vector<Caveat> caveats;
  if (const auto stop = state.stop())
    caveats.push_back({fmt::format("Stopped: {}.", stop->reason), stop->detail});
  if (state.waiver) caveats.push_back({"Tests waived:", *state.waiver});
  if (!IsPlanIntact(state, document))
    caveats.push_back({"The plan was edited after its approval."});
  const Dispatched* review = state.LastRunOf(role::kReviewer);
  if (review == nullptr) {
    caveats.push_back({"This work was not reviewed."});
  } else if (review->tree != tree) {
    caveats.push_back({fmt::format("This commit's tree (`{}`) is not the reviewed one (`{}`).",
                                   git::Abbreviated(tree), git::Abbreviated(review->tree))});
  }
  return caveats;
}

Body PullBody(Task& task, const Document& document, const std::string& tree) {
  const State& state = task.state();
  const Dispatched* review = state.LastRunOf(role::kReviewer);
  const Dispatched* verdict = state.LastRunOf(role::kJudge);
  Body body = BodyOf(task.node(), tree);
  body.caveats = CaveatsOn(state, document, tree);
  body.opening = OpeningOf(state, document);
  body.evidence = proof::EvidenceAbout(tree, state.checks, {});
  body.closing = fmt::format("Rounds: {} of {}.\n\n", state.round(), state.cap());
  std::ranges::copy(task.workspace().nested(), std::back_inserter(body.left_out));
  if (!state.created.issue.empty())
    body.opening += fmt::format("{} {}\n\n", state.stop() ? "For" : "Closes", state.created.issue);
  if (review != nullptr) {
    const char* heading =
        review->signal == engine::kReady ? "What was verified" : "What the reviewer found";
    body.opening += markdown::Inert(BodySection(heading, document.Body(Part::kFindings)));
    // Fall back on the reviewed tree's results. A caveat says that this tree is a different one.
    if (review->tree != tree && !HasTests(*body.evidence))
      body.evidence = proof::EvidenceAbout(review->tree, state.checks, {});
    // A verdict from before the last review is about other work.
    if (verdict != nullptr && verdict->seq > review->seq)
      body.closing += BodySection("Verdict", document.Body(Part::kVerdict));
  }
  body.closing += fmt::format("---\nMade with bottega, task `{}`.\n", state.created.id);
  return body;
}

}  // namespace bottega::task
