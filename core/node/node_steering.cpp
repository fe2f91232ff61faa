// What a node does about a person's `stop` and `note`.
#include "core/node/node.hpp"
#include "core/system/hash.hpp"

namespace bottega {

bool Node::IsStoppable() const {
  const engine::Step* step = route_.Find(position().step);
  return !position().parked && !position().finished && (step == nullptr || !step->is_final);
}

bool Node::ParkIfStopped(Presence& presence) {
  const std::optional<engine::Stop> stop = presence.stop();
  if (!stop || !IsStoppable()) return false;
  const InterruptScope whole(nullptr);
  not_before_ = 0;
  Record(engine::Parked{.stop = *stop});
  presence.Settle();
  return true;
}

bool Node::IsWantedByPerson() {
  TakeNotes();
  const engine::Step* step = route_.Find(position().step);
  const bool heeds_notes = step != nullptr && !step->on_note.empty();
  return (presence_ && presence_->stop()) || (heeds_notes && progress().has_unseen_note);
}

std::optional<fs::path> Node::FeedbackDirectory() const {
  if (progress().feedback.marks.empty()) return std::nullopt;
  return directory_;
}

Strings Node::NotesFromAbove() const {
  Strings notes;
  const Lineage places = lineage();
  for (auto above = places.rbegin(); above + 1 != places.rend(); ++above)
    std::ranges::move(NotesLeftIn(*above), std::back_inserter(notes));
  return notes;
}

void Node::TakeNotes() {
  for (const std::string& note : UnreadNotes(directory_, progress())) Store(Noted{note});
  Strings above = NotesFromAbove();
  std::ranges::sort(above);
  const std::string digest = above.empty() ? "" : Sha256(sdk::Encode(above)).substr(0, 16);
  if (digest != progress().notes_above) Store(NotedAbove{digest});
}

}  // namespace bottega
