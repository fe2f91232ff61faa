// Reads the sections of a document that a model or a person wrote.
#pragma once

#include <string>
#include <vector>

#include "core/markdown/outline.hpp"

namespace bottega::markdown {

struct Section {
  std::string title;
  std::string body;
};

/// Splits at the headings whose title `is_known`, at the highest level that any of them has. Other
/// headings stay inside the section before them. It also looks inside a fence around the whole.
///
/// A lower heading, or a line in bold, also starts a section if no higher one has its title.
/// `may_rank_lower`, if given, says for which titles that holds.
std::vector<Section> SectionsOf(std::string_view text, const TitleTest& is_known,
                                const TitleTest& may_rank_lower = {});

/// The document in a message: without a fence around it, or words before its first heading.
std::string_view DocumentIn(std::string_view message, const TitleTest& is_known);

/// Without the YAML or TOML settings that may stand at its top.
std::string_view WithoutFrontMatter(std::string_view text);

/// Models sometimes put their whole answer in a Markdown fence.
std::string_view Unwrapped(std::string_view text);

/// Whether the body of a section for questions has any. "None." has not.
bool AsksAnything(std::string_view body);

}  // namespace bottega::markdown
