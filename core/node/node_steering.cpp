// What a node does about a person's `stop` and `note`.
#include "core/node/node.hpp"
#include "core/system/hash.hpp"

namespace bottega {

bool Node::IsStoppable() const {
  const engine::Step* step = route_.Find(position().step);
  return !position().parked && !position().finished && (step == nullptr || !step->is_final);
}

bool Node::ParkIfStopped() {
  const std::optional<engine::Stop> stop = presence_->stop();
  if (!stop || !IsStoppable()) return false;
  const InterruptScope whole(nullptr);
  not_before_ = 0;
  Record(engine::Parked{.stop = *stop});
  presence_->Settle();
  return true;
}

Strings Node::NotesFromAbove() const {
  Strings notes;
  const Lineage places = lineage();
  for (auto above = places.rbegin(); above + 1 != places.rend(); ++above)
    std::ranges::move(NotesLeftIn(*above), std::back_inserter(notes));
  return notes;
}

std::string Node::DigestOfNotesAbove() const {
  Strings notes = NotesFromAbove();
  std::ranges::sort(notes);
  return notes.empty() ? "" : Sha256(sdk::Encode(notes)).substr(0, 16);
}

bool Node::HasNewNotes() const {
  return DigestOfNotesAbove() != progress().notes_above ||
         !UnreadNotes(directory_, progress()).empty();
}

void Node::TakeNotes() {
  for (const std::string& note : UnreadNotes(directory_, progress())) Store(Noted{note});
  const std::string digest = DigestOfNotesAbove();
  if (digest != progress().notes_above) Store(NotedAbove{digest});
}

}  // namespace bottega
