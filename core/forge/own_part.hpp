// Marks bottega's part of a pull request's body with comments that a forge does not show.
#pragma once

#include <string>

namespace bottega {

/// The opening mark goes at the end of the first line, so the body still starts with its own words.
std::string AsOwnPart(const std::string& text);

bool HasOwnPart(const std::string& body);

/// `body` with bottega's part replaced by `text`; appended if there was none.
std::string WithOwnPart(const std::string& body, const std::string& text);

/// An agent that quotes a mark must not move the bounds.
std::string WithoutMarks(std::string_view text);

}  // namespace bottega
