#include "core/task/pull_body.hpp"

#include <fmt/core.h>

#include "core/floors/tests.hpp"
#include "core/markdown/embed.hpp"
#include "core/task/caveats.hpp"

namespace bottega::task {
namespace {

constexpr std::size_t kSectionBytes = 14000;
constexpr std::size_t kRemarkBytes = 1000;

std::string Remark(const std::string& text) {
  return ReplaceAll(Clipped(OneLine(text), kRemarkBytes), "<", "&lt;");
}

std::string PullSection(const std::string& title, const std::string& body) {
  if (markdown::Visible(body).empty()) return {};
  return fmt::format("## {}\n\n{}\n\n", title, markdown::Contained(Clipped(body, kSectionBytes)));
}

std::string Alerts(const State& state, const Document& document, const std::string& tree) {
  std::string alerts;
  for (const auto& [lead, detail] : CaveatsOn(state, document, tree))
    alerts += fmt::format("**{}**{}\n\n", lead, detail.empty() ? "" : " " + Remark(detail));
  return alerts;
}

std::string Proofs(const State& state, const std::string& tree, const Strings& uncommitted) {
  const Run* review = state.LastRunOf(role::kReviewer);
  std::vector<engine::FloorChecked> checks = state.ChecksOf(tree);
  if (checks.empty() && review != nullptr) checks = state.ChecksOf(review->tree);
  std::string proofs;
  bool ran_tests = false;
  for (const engine::FloorChecked& checked : checks) {
    ran_tests =
        ran_tests || (!checked.command.empty() && checked.answer != engine::Answer::kEscalate);
    const std::string what = checked.command.empty()
                                 ? Remark(checked.detail)
                                 : markdown::CodeSpan(Clipped(checked.command, kRemarkBytes));
    proofs += fmt::format("- {}: **{}**, {}, on tree `{}`\n", checked.floor, checked.label, what,
                          git::Abbreviated(checked.subject));
  }
  if (!ran_tests) proofs += "- No tests were run by machine.\n";
  if (ran_tests && !uncommitted.empty()) {
    proofs +=
        fmt::format("- The tests ran in a worktree that also holds what is not committed: {}.\n",
                    markdown::CodeSpan(Clipped(OneLine(Summarize(uncommitted)), kRemarkBytes)));
  }
  const auto is_red_base = [](const engine::FloorChecked& checked) {
    return checked.floor == floors::kBaseTests && checked.answer == engine::Answer::kRefuse;
  };
  if (std::ranges::any_of(state.checks, is_red_base)) {
    proofs += "- The tests failed on the base too, without this work.\n";
  }
  return proofs + fmt::format("\nRounds: {} of {}.", state.round(), state.cap());
}

}  // namespace

std::string PullBody(const State& state, const Document& document, const std::string& tree,
                     const Strings& uncommitted) {
  const Run* review = state.LastRunOf(role::kReviewer);
  const Run* verdict = state.LastRunOf(role::kJudge);
  std::string body = Alerts(state, document, tree);
  body += PullSection("Overview", document.Body(Part::kOverview));
  if (!state.task.issue.empty()) {
    body += fmt::format("{} {}\n\n", state.stop() ? "For" : "Closes", state.task.issue);
  }
  if (review != nullptr) body += PullSection("What was verified", document.Body(Part::kFindings));
  body += PullSection("What bottega proved", Proofs(state, tree, uncommitted));
  // A verdict from before the last review is about other work.
  if (verdict != nullptr && review != nullptr && verdict->seq > review->seq) {
    body += PullSection("Verdict", document.Body(Part::kVerdict));
  }
  return body + fmt::format("---\nMade with bottega, task `{}`.\n", state.task.id);
}

bool WasReviewed(const State& state, const std::string& tree) {
  const Run* review = state.LastRunOf(role::kReviewer);
  return review != nullptr && review->tree == tree;
}

}  // namespace bottega::task
