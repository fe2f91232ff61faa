#include "core/campaign/deciding.hpp"

#include <fmt/core.h>

#include "core/campaign/node.hpp"

namespace bottega::campaign {

Error NotThere(const Entry& entry, const Status& status, const std::string& wanted) {
  return Refused(fmt::format("{} is not {}: it is {} at {}", entry.id(), wanted,
                             sdk::NameOf(status.state), entry.record.step()),
                 status.hint.empty() ? CommandFor("status", entry.id()) : status.hint);
}

void AddNote(Record& record, const std::string& note, EpochSeconds now) {
  const std::optional<Noted> noted = NoteFor(record.progress, note);
  if (!noted) return;
  if (Join(record.progress.notes, "").size() + noted->text.size() > kMaxNotesBytes) {
    throw Refused(fmt::format("a node's notes may take {} bytes in all", kMaxNotesBytes),
                  "say the rest in a comment on its issue, which agents are shown too");
  }
  record.Apply(*noted, now);
}

std::string MenderOf(const engine::Step& step) {
  const auto edge = std::ranges::find(step.edges, engine::kNeedsWork, &engine::Edge::on);
  return edge == step.edges.end() ? "" : edge->to;
}

}  // namespace bottega::campaign
