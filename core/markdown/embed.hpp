// Makes foreign text safe to put under a level-2 heading: it can neither start a section nor hide
// the sections that follow it.
#pragma once

#include <string>
#include <string_view>

namespace bottega::markdown {

/// For an agent's text: headings are demoted, an open fence is closed, control characters go.
std::string Contained(std::string_view text);

/// For text that keeps its own headings: fenced only if it leaves a block open.
std::string Closed(std::string_view text);

/// For a person's words, which never change: fenced if they hold a heading or leave a block open.
std::string Verbatim(std::string_view text);

/// Inside a fence that is longer than any run of backticks in it.
std::string Fenced(std::string_view text);

/// The same for one line within a sentence.
std::string CodeSpan(std::string_view text);

}  // namespace bottega::markdown
