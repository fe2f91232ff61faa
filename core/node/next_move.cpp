#include "core/node/next_move.hpp"

#include <bottega/json.hpp>

#include "core/process/command.hpp"

namespace bottega {
namespace {

constexpr const char* kOwnWords = "...";

Move MoveFor(Need need, bool is_ordered) {
  switch (need) {
    case Need::kPlan:
    case Need::kAnswers:
      return {Verb::kPlan, {}, need == Need::kAnswers};
    case Need::kApproval:
      return {Verb::kApprove, {}, !is_ordered};
    case Need::kWork:
      return {Verb::kRun};
    case Need::kProof:
      return {Verb::kResume, {}, true};
    case Need::kPull:
      return {Verb::kPr, {}, !is_ordered};
    case Need::kNothing:
      break;
  }
  return {};
}

Strings ArgumentsFor(stop::Cure cure, const Situation& situation) {
  using enum stop::Cure;
  if (cure == kAnswer || cure == kDropOrReplan) return {"--note", kOwnWords};
  if (cure == kAwaitLimit && situation.need == Need::kWork) return {"--wait"};
  return cure == kAccept ? AcceptArguments(situation.findings) : Strings{};
}

}  // namespace

Move NextMove(const Situation& situation) {
  Move move = MoveFor(situation.need, situation.is_ordered);
  if (!situation.stop || move.verb == Verb::kNone) return move;

  const stop::StopKind& kind = stop::KindOf(*situation.stop);
  move.needs_person = move.needs_person || kind.lift != stop::Lift::kNextRun;
  if (kind.lift <= situation.run_lifts) return move;
  if (move.verb == Verb::kRun) move.verb = Verb::kResume;
  move.arguments = ArgumentsFor(kind.cure, situation);
  return move;
}

std::string ArgumentsText(const Strings& arguments) {
  std::string text;
  for (const std::string& word : arguments)
    text += word == kOwnWords ? " '...'" : " " + ShellQuoted(word);
  return text;
}

std::string CommandOf(const Move& move, const std::string& name) {
  const std::string verb = move.verb == Verb::kNone ? "show" : sdk::NameOf(move.verb);
  return "bottega " + verb + " " + ShellQuoted(name) + ArgumentsText(move.arguments);
}

Strings AcceptArguments(const std::vector<engine::Finding>& findings) {
  Strings words{"--accept"};
  for (const engine::Finding& finding : findings) {
    const std::string word = finding.name.starts_with('-') ? "./" + finding.name : finding.name;
    if (!finding.is_accepted() && !Has(words, word)) words.push_back(word);
  }
  if (words.size() == 1) return {};
  words.insert(words.end(), {"--reason", kOwnWords});
  return words;
}

}  // namespace bottega
