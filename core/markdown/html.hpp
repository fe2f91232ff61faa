// HTML that is safe by its type: any text that goes in is escaped, in one place.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bottega::markdown {

struct Attribute {
  const char* name;
  std::string value;
};
using Attributes = std::vector<Attribute>;

class Html {
 public:
  Html() = default;
  // Implicit, so that text is the easy thing to give.
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}

  /// Only for markup that ships with bottega.
  static Html Trusted(std::string markup);
  static Html Open(const char* tag, const Attributes& attributes = {});
  static Html Close(const char* tag);

  const std::string& markup() const { return markup_; }
  bool empty() const { return markup_.empty(); }
  Html& operator+=(const Html& more);
  friend Html operator+(Html first, const Html& second) { return std::move(first += second); }

 private:
  std::string markup_;
};

Html Tag(const char* tag, const Attributes& attributes, const Html& content);
/// With that class, unless it is empty.
Html Tag(const char* tag, const char* css_class, const Html& content);

/// Markdown's structure and emphasis. HTML in it, links and images all come out as text.
Html Rendered(std::string_view text);

}  // namespace bottega::markdown
