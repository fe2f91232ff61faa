// An agent's questions, and a person's answers, in a file that both read.
#pragma once

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega {

/// The signal, and the stop reason, of an agent that asked instead of answering.
inline constexpr const char* kAsked = "questions";
/// Whether it is the heading "Questions for you", or one that means the same.
bool HeadsQuestions(const std::string& title);

/// What the message asks under such a heading; empty if nothing. `has_product`: it also did its
/// work, so that a mere "None." there asks nothing. Without that, a message with no heading that
/// ends a line with a question mark is a question too. `titles` are the other headings it may have.
std::string QuestionsIn(std::string_view message, bool has_product, const Strings& titles = {});

/// Whether the message has a heading beside one for questions, as a document has.
bool HasOwnHeadings(std::string_view message);

/// Both add to the end of the file, so that no answer is lost. Asking the same again adds nothing.
void AddQuestions(const fs::path& file, const std::string& questions);
void AddAnswers(const fs::path& file, const std::string& answers);

}  // namespace bottega
