#include "core/campaign/briefing.hpp"

#include <fmt/core.h>

#include "core/campaign/board.hpp"
#include "core/markdown/embed.hpp"

namespace bottega::campaign {
namespace {

/// The node's documents as prompt sections. Lists of children and superseded documents would
/// mislead `role`, so they are left out, unless `role` wrote them or is the step replacing them.
std::string DocumentSections(Board& board, const Entry& entry, const std::string& role = {}) {
  const std::vector<NamedText> documents = board.DocumentsOf(entry.id());
  Strings spared;
  for (const auto& [name, rule] : board.manifest().steps) {
    if (name == role || std::ranges::count(documents, name, &NamedText::name) == 0) continue;
    if (rule.product == Product::kChildren) spared.push_back(name);
    if (rule.replaces != role) spared.push_back(rule.replaces);
  }
  std::string sections;
  for (const auto& [name, text] : documents) {
    if (Has(spared, name)) continue;
    sections += Section(fmt::format("The document {} of {}", name, entry.id()),
                        markdown::Fenced(TrimEnd(text)));
  }
  return sections;
}

std::string DroppedSection(const Forest& forest, const Entry& entry) {
  std::string lines;
  for (const Entry* piece : forest.Descendants(forest.RootOf(entry).id())) {
    if (!piece->record.dropped) continue;
    const Strings& notes = piece->record.progress.notes;
    lines +=
        fmt::format("- {}{}\n", OneLine(piece->issue.title),
                    notes.empty() ? "" : ". The user's last note on it: " + OneLine(notes.back()));
  }
  if (lines.empty()) return {};
  return Section("Pieces that the user has dropped",
                 "Whatever the documents say, these will not be built. Do not build them, or rely "
                 "on them.\n\n" +
                     lines);
}

std::string SiblingsSection(const Forest& forest, const Entry& entry) {
  const Entry* container = forest.ContainerOf(entry);
  if (container == nullptr) return {};
  std::string lines;
  for (const std::string& id : container->record.fan_out) {
    const Entry* sibling = forest.Find(id);
    if (sibling == nullptr || id == entry.id() || sibling->record.dropped) continue;
    lines += fmt::format("- {} ({})\n", OneLine(sibling->issue.title),
                         IsSettled(*sibling) ? "done" : "not done yet");
  }
  return Section("Its sibling pieces, which are other agents' work", lines);
}

std::string DiscoverySection(const Board& board, const std::string& id) {
  const std::string& parent = board.manifest().discovery.parent;
  if (parent.empty()) return {};
  const std::string command = ShellLine(
      {board.context().paths.program, "campaign", "discover", "--from", id, "--parent", parent});
  return Section("Other work that you come across",
                 "Leave a fault outside this piece as it is, and file it. An agent who knows "
                 "nothing else will work from your description.\n\n" +
                     markdown::Fenced(command + " --title 'TITLE' --description 'DESCRIPTION'"));
}

std::string Material(CampaignNode& node, const std::string& role) {
  std::string material;
  for (const Entry& above : node.board().AncestorsOf(node.entry())) {
    const std::string text = Printable(Normalized(above.issue.title + "\n\n" + above.issue.body));
    material += Section("It is part of " + above.id(), markdown::Fenced(TrimEnd(text))) +
                DocumentSections(node.board(), above);
  }
  material += node.board().Read([&](const Forest& forest) {
    return SiblingsSection(forest, node.entry()) + DroppedSection(forest, node.entry());
  });
  const std::string request = node.board().tracker().RequestIn(node.entry().issue, node.reporter());
  return material + Section("Your piece, " + node.entry().id(), markdown::Fenced(request)) +
         DocumentSections(node.board(), node.entry(), role);
}

/// The directory of the ancestor whose pull request feedback this piece answers. Empty if none.
fs::path FeedbackAbove(const Board& board, const Entry& piece) {
  return board.Read([&](const Forest& forest) {
    for (const Entry* above : forest.Ancestors(piece)) {
      if (!above->record.progress.feedback.marks.empty())
        return board.files().DirectoryOf(above->id());
    }
    return fs::path();
  });
}

/// The final review covers everything that the campaign's branch adds to the trunk.
Briefing FinalReviewBriefing(CampaignNode& node) {
  return {.prompt = kFinalReviewPrompt,
          .duty = Duty::kRunsCommands,
          .id = node.entry().id(),
          .title = node.entry().issue.title,
          .task = Material(node, {}),
          .context = NotesSection(node.node()),
          .base = {node.board().trunk(), node.node().InputOfFloors().base.commit}};
}

}  // namespace

Duty DutyOf(const StepRule& rule) {
  if (rule.product == Product::kCode) return Duty::kEdits;
  return rule.product == Product::kDocument ? Duty::kSignals : Duty::kRunsCommands;
}

Briefing BriefingFor(CampaignNode& node, const std::string& role) {
  if (node.is_at_final_review()) return FinalReviewBriefing(node);
  const Manifest& manifest = node.board().manifest();
  const bool is_step = manifest.steps.contains(role);
  const Duty duty = is_step ? DutyOf(manifest.steps.at(role)) : Duty::kEdits;
  const FeedbackTaken& feedback = node.progress().feedback;
  if (!feedback.marks.empty() && feedback.text.empty())
    node.locked().RestoreFeedback(node.Document(kFeedbackDocument));
  node.node().workspace();  // Creates the branch, which fixes the base commit.
  const std::string discovery =
      duty >= Duty::kRunsCommands ? DiscoverySection(node.board(), node.entry().id()) : "";
  return {.prompt = is_step ? node.board().PromptOf(manifest.steps.at(role)) : role,
          .duty = duty,
          .id = node.entry().id(),
          .title = node.entry().issue.title,
          .task = Material(node, role),
          .context = ContextSections(node.node(), node.holds_code()) + discovery,
          .round = is_step ? node.position().Try(role)
                           : std::max(1, node.position().Try(landing::kFixes) - 1),
          .rounds = manifest.max_attempts,
          .feedback_dir = FeedbackAbove(node.board(), node.entry())};
}

}  // namespace bottega::campaign
