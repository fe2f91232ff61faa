// What a node's agents, and the readers of its pull request, are told.
#include <fmt/core.h>

#include "core/campaign/documents.hpp"
#include "core/campaign/node.hpp"
#include "core/markdown/embed.hpp"

namespace bottega::campaign {
namespace {

Duty DutyOf(const StepRule& rule) {
  if (rule.product == Product::kCode) return Duty::kEdits;
  if (rule.product != Product::kDocument) return Duty::kRunsCommands;
  return rule.splits ? Duty::kSignals : Duty::kReads;
}

std::string DocumentSections(Board& board, const Entry& entry) {
  std::string sections;
  for (const auto& [name, text] : DocumentsOf(board, entry.id()))
    sections += Section(fmt::format("The document {} of {}", name, entry.id()),
                        markdown::Fenced(TrimEnd(text)));
  return sections;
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

}  // namespace

Briefing CampaignNode::Brief(const std::string& role) {
  const Manifest& manifest = board_.manifest();
  const bool is_step = manifest.steps.contains(role);
  const Duty duty = is_step ? DutyOf(manifest.steps.at(role)) : Duty::kEdits;
  FeedbackTaken& feedback = record().progress.feedback;
  if (!feedback.marks.empty() && feedback.text.empty()) feedback.text = Document(kFeedbackDocument);
  workspace();  // This cuts the branch, and so settles the base.
  const std::string discovery =
      duty >= Duty::kRunsCommands ? DiscoverySection(board_, entry_.id()) : "";
  return {
      .prompt = is_step ? board_.PromptOf(manifest.steps.at(role)) : role,
      .duty = duty,
      .id = entry_.id(),
      .title = entry_.issue.title,
      .task = Material(),
      .context = ContextSections(holds_code()) + discovery,
      .base = target_,
      .base_commit = progress().base_commit,
      .round = is_step ? position().Try(role) : std::max(1, position().Try(landing::kFixes) - 1),
      .rounds = manifest.max_attempts};
}

std::string CampaignNode::Material() {
  const std::vector<Entry> ancestors = board_.Read([&](const Forest& forest) {
    std::vector<Entry> copies;
    for (const Entry* above : forest.Ancestors(entry_)) copies.insert(copies.begin(), *above);
    return copies;
  });
  std::string material;
  for (const Entry& above : ancestors) {
    const std::string text = Printable(Normalized(above.issue.title + "\n\n" + above.issue.body));
    material += Section("It is part of " + above.id(), markdown::Fenced(TrimEnd(text))) +
                DocumentSections(board_, above);
  }
  material += board_.Read([&](const Forest& forest) { return SiblingsSection(forest, entry_); });
  const std::string request = board_.tracker().RequestIn(entry_.issue, reporter());
  return material + Section("Your piece, " + entry_.id(), markdown::Fenced(request)) +
         DocumentSections(board_, entry_);
}

std::string CampaignNode::PullBody() const {
  std::string body = fmt::format("For {}.\n", board_.tracker().ReferenceTo(entry_.issue));
  if (!Trim(entry_.issue.body).empty())
    body += "\n" + markdown::Contained(entry_.issue.body) + "\n";
  body += "\n## What bottega proved\n\n";
  for (const engine::FloorChecked& checked : progress().ChecksOf(progress().tree)) {
    if (checked.answer == engine::Answer::kPass && checked.floor != landing::kPullFloor)
      body += "- " + OneLine(checked.detail) + "\n";
  }
  return body;
}

}  // namespace bottega::campaign
