#include "core/task/commit_text.hpp"

#include "core/markdown/inert.hpp"
#include "core/markdown/sections.hpp"
#include "core/system/lines.hpp"

namespace bottega::task {
namespace {

constexpr std::size_t kLongestSubject = 200;

std::string WithoutFence(const std::string& text) {
  return std::string(Trim(text.starts_with("```") ? markdown::Unwrapped(text) : text));
}

std::string PlannersText(const Document& document, Part part) {
  return markdown::InertPlainText(markdown::Visible(document.Body(part)));
}

/// A title that was cut from the request goes on to the end of its sentence, if that is near.
std::string WholeTitle(const std::string& title, const std::string& request) {
  constexpr std::string_view kCutMark = "…";
  if (!title.ends_with(kCutMark)) return title;
  const std::string start = title.substr(0, title.size() - kCutMark.size());
  for (std::string_view rest = request; !rest.empty();) {
    std::string words = OneLine(TakeLine(rest));
    const std::size_t begin = words.find(start);
    if (begin == std::string::npos) continue;
    words = words.substr(begin, words.find(". ", begin) - begin);
    if (words.ends_with('.')) words.pop_back();
    return words.size() <= kLongestSubject ? words : title;
  }
  return title;
}

}  // namespace

CommitText CommitTextOf(const Created& created, const Document& document) {
  const std::string request(
      Trim(markdown::WithoutFrontMatter(WithoutFence(document.Body(Part::kRequest)))));
  const bool has_plan = created.orders.needs_planner();
  CommitText text{WholeTitle(created.title, request),
                  has_plan ? PlannersText(document, Part::kOverview) : request};

  const std::string proposal = WithoutFence(PlannersText(document, Part::kCommit));
  const std::size_t first_end = std::min(proposal.find('\n'), proposal.size());
  const std::string subject = OneLine(proposal.substr(0, first_end));
  if (!subject.empty() && subject.size() <= kLongestSubject && !created.has_given_title)
    text.subject = subject;
  if (first_end < proposal.size()) text.why = Trim(proposal.substr(first_end));
  if (text.why == text.subject || text.why == text.subject + ".") text.why.clear();
  return text;
}

}  // namespace bottega::task
