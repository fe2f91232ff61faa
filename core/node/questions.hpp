// An agent's questions, and a person's answers, in a file that both read.
#pragma once

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega {

/// The signal, and the stop reason, of an agent that asked instead of answering.
inline constexpr const char* kAsked = "questions";
/// The heading above its questions, as markdown::KeyOf gives it.
inline constexpr std::string_view kQuestionsKey = "questionsforyou";

/// What the message asks under "Questions for you"; empty if nothing. `has_product`: it also did
/// its work, so that a mere "None." there asks nothing. `titles` are the other headings it may
/// have.
std::string QuestionsIn(std::string_view message, bool has_product, const Strings& titles = {});

/// Both add to the end of the file, so that no answer is lost. Asking the same again adds nothing.
void AddQuestions(const fs::path& file, const std::string& questions);
void AddAnswers(const fs::path& file, const std::string& answers);

}  // namespace bottega
