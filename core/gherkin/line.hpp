// What one line of Gherkin can be. Which of these it is depends on where it stands.
#pragma once

#include <optional>

#include "core/system/text.hpp"

namespace bottega::gherkin {

class Line {
 public:
  /// `text` must outlive the line.
  explicit Line(std::string_view text);

  /// Without the white space around it, which includes no-break and ideographic spaces.
  std::string_view content() const { return TrimmedEnd(rest_); }
  /// In bytes.
  std::size_t indent() const { return indent_; }

  bool IsBlank() const { return rest_.empty(); }
  bool IsComment() const { return rest_.starts_with('#'); }
  bool IsTags() const { return rest_.starts_with('@'); }
  bool IsRow() const { return rest_.starts_with('|'); }
  bool StartsWithAny(const Strings& keywords) const;

  /// What follows one of `keywords` and a colon.
  std::optional<std::string_view> TitleAfter(const Strings& keywords) const;
  /// The code in "# language: fr".
  std::optional<std::string_view> Language() const;
  /// The three quotes or backticks that open or close a doc string; empty if there are none.
  std::string_view Fence() const;
  /// Each with its "@". Nothing if one holds white space.
  std::optional<Strings> Tags() const;
  std::size_t CellCount() const;

 private:
  static std::string_view TrimmedEnd(std::string_view text);

  std::string_view rest_;
  std::size_t indent_;
};

}  // namespace bottega::gherkin
