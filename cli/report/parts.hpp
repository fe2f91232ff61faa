// The small pieces that a report is made of.
#pragma once

#include "core/markdown/html.hpp"
#include "core/overview/report.hpp"

namespace bottega::report {

using markdown::Html;
using markdown::Tag;

const char* ClassOf(overview::Tone tone);
Html Badge(const std::string& text, overview::Tone tone);
/// A line in which `backticks` mark code, and nothing else is markup.
Html Sentence(std::string_view text);
/// A link if it is a web address, and otherwise text.
Html Address(const std::string& url);
Html LinkWithin(const std::string& anchor, const Html& content);
/// `content` under a `heading` such as "h2". Nothing without content.
Html Section(const char* heading, const char* title, const Html& content);
Html Fold(const Html& summary, const Html& content, bool is_open);
/// File by file. Nothing for an empty diff.
Html DiffView(const overview::Diff& diff, bool is_open);

std::string AnchorOf(const std::string& chapter_id);

}  // namespace bottega::report
