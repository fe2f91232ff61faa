// What a node does about a person's `stop` and `note`.
#include "core/node/node.hpp"
#include "core/system/hash.hpp"

namespace bottega {

bool Node::ParkIfStopped(ActiveWork& active) {
  const std::optional<engine::Stop> stop = active.stop();
  if (!stop || !IsStoppable()) return false;
  const InterruptScope whole(nullptr);
  not_before_ = 0;
  Record(engine::Parked{.stop = *stop});
  active.Settle();
  return true;
}

bool Node::IsWantedByPerson() {
  TakeNotes();
  return (active_ && active_->stop()) || (!step().on_note.empty() && progress().has_unseen_note);
}

Strings Node::NotesFromAbove() const {
  Strings notes;
  AddMissing(notes, home_.RecordedNotesAbove());
  for (auto above = spec_.lineage.rbegin(); above + 1 != spec_.lineage.rend(); ++above)
    AddMissing(notes, NotesLeftIn(*above));
  return notes;
}

void Node::TakeNotes() {
  for (const std::string& note : UnreadNotes(directory(), progress())) Store(Noted{note});
  Strings above = NotesFromAbove();
  std::ranges::sort(above);
  const std::string digest = above.empty() ? "" : Sha256(sdk::Encode(above)).substr(0, 16);
  if (digest != progress().notes_above) Store(NotedAbove{digest});
}

}  // namespace bottega
