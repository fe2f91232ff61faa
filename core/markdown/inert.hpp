// A forge acts on some words: "fixes #7" closes an issue, and "@name" notifies a person. These
// functions put an invisible character, U+2060 WORD JOINER, where it keeps a forge from doing so.
// Backticks would not do, since a squash merge turns a description into a commit message, in which
// Markdown means nothing.
#pragma once

#include <string>
#include <string_view>

namespace bottega::markdown {

/// For Markdown. "@name" in code notifies nobody and stays as it is, so that code can be copied.
std::string Inert(std::string_view text);

/// For titles and commit messages.
std::string InertPlainText(std::string_view text);

/// Undoes both, for an agent that is to read the text.
std::string WithoutJoiners(std::string_view text);

}  // namespace bottega::markdown
