// An agent's questions, and a person's answers, in a file that both read.
#pragma once

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega {

/// Whether `title` is "Questions for you", or a heading that means the same.
bool HeadsQuestions(const std::string& title);

/// The questions under such a heading; empty if none. If the agent also did its work
/// (`has_product`), "None." asks nothing. If not, a message with no heading counts as a question
/// when a line ends in "?". `titles` are the other headings that the message may have.
std::string QuestionsIn(std::string_view message, bool has_product, const Strings& titles = {});

/// Whether the message has a heading other than one for questions, as a document would.
bool HasOwnHeadings(std::string_view message);

/// Questions and answers are appended, so that no answer is lost. A repeated question adds nothing.
void AddQuestions(const fs::path& file, const std::string& questions);
void AddAnswers(const fs::path& file, const std::string& answers);

}  // namespace bottega
