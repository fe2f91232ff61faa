// Reads the sections of a document that a model or a person wrote.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace bottega::markdown {

struct Section {
  std::string title;
  std::string body;
};

/// Splits at the headings whose title `is_known`, at the highest level that any of them has. Other
/// headings stay inside the section before them. It also looks inside a fence around the whole.
std::vector<Section> SectionsOf(std::string_view text,
                                const std::function<bool(const std::string&)>& is_known);

/// Models sometimes put their whole answer in a Markdown fence.
std::string_view Unwrapped(std::string_view text);

/// Whether the body of a section for questions has any. "None." has not.
bool AsksAnything(std::string_view body);

}  // namespace bottega::markdown
