// A person's notes. One for work that may be running is left in its directory, since only the
// holder of its lock writes its history.
#pragma once

#include "core/node/progress.hpp"

namespace bottega {

inline constexpr std::size_t kMaxNotesBytes = 12000;

/// Keeps a person's note tidy. Nothing for an empty one, or one that was just given: the same
/// command run again after a failure must not say it twice.
std::optional<Noted> NoteFor(const Progress& progress, const std::string& note);

/// Refuses an empty note, and one that takes those left there past kMaxNotesBytes.
void LeaveNote(const fs::path& directory, const std::string& note);

/// Oldest first. They stay, for the work below.
Strings NotesLeftIn(const fs::path& directory);

/// Those that were left there, and that `progress` lacks.
Strings UnreadNotes(const fs::path& directory, const Progress& progress);

}  // namespace bottega
