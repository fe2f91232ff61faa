#include "core/markdown/html.hpp"

#include <memory>

#include <cmark-gfm.h>

#include "core/system/text.hpp"

namespace bottega::markdown {
namespace {

const char* TagOf(cmark_node* node) {
  switch (cmark_node_get_type(node)) {
    case CMARK_NODE_BLOCK_QUOTE:
      return "blockquote";
    case CMARK_NODE_LIST:
      return cmark_node_get_list_type(node) == CMARK_ORDERED_LIST ? "ol" : "ul";
    case CMARK_NODE_ITEM:
      return "li";
    case CMARK_NODE_PARAGRAPH:
      return "p";
    case CMARK_NODE_HEADING:
      return "h5";  // Below all of the page's own.
    case CMARK_NODE_EMPH:
      return "em";
    case CMARK_NODE_STRONG:
      return "strong";
    default:
      return nullptr;
  }
}

Html LeafOf(cmark_node* node) {
  const char* literal = cmark_node_get_literal(node);
  switch (cmark_node_get_type(node)) {
    case CMARK_NODE_CODE_BLOCK:
    case CMARK_NODE_HTML_BLOCK:
      return Tag("pre", "", literal);
    case CMARK_NODE_CODE:
      return Tag("code", "", literal);
    case CMARK_NODE_SOFTBREAK:
    case CMARK_NODE_LINEBREAK:
      return "\n";
    case CMARK_NODE_THEMATIC_BREAK:
      return Html::Open("hr");
    default:
      return literal == nullptr ? "" : literal;
  }
}

Html Entering(cmark_node* node) {
  const char* tag = TagOf(node);
  if (tag == nullptr) return LeafOf(node);
  if (std::string_view(tag) != "ol") return Html::Open(tag);
  return Html::Open(tag, {{"start", std::to_string(cmark_node_get_list_start(node))}});
}

Html Leaving(cmark_node* node) {
  if (const char* tag = TagOf(node)) return Html::Close(tag);
  const char* url = cmark_node_get_url(node);
  return url == nullptr ? Html() : Html(" (") + url + ")";
}

}  // namespace

Html::Html(std::string_view text) {
  markup_.reserve(text.size());
  for (const char letter : Printable(text)) {
    constexpr std::string_view kSpecial = "&<>\"'";
    if (Has(kSpecial, letter)) {
      markup_ += "&#" + std::to_string(static_cast<int>(letter)) + ";";
    } else {
      markup_ += letter;
    }
  }
}

Html Html::Trusted(std::string markup) {
  Html html;
  html.markup_ = std::move(markup);
  return html;
}

Html Html::Open(const char* tag, const Attributes& attributes) {
  Html html = Trusted(std::string("<") + tag);
  for (const auto& [name, value] : attributes)
    html += Trusted(std::string(" ") + name + "=\"") + value + Trusted("\"");
  return html + Trusted(">");
}

Html Html::Close(const char* tag) { return Trusted(std::string("</") + tag + ">"); }

Html& Html::operator+=(const Html& more) {
  markup_ += more.markup_;
  return *this;
}

Html Tag(const char* tag, const Attributes& attributes, const Html& content) {
  return Html::Open(tag, attributes) + content + Html::Close(tag);
}

Html Tag(const char* tag, const char* css_class, const Html& content) {
  return Tag(tag, *css_class == 0 ? Attributes{} : Attributes{{"class", css_class}}, content);
}

Html Rendered(std::string_view text) {
  // cmark-gfm's tree can take several hundred times the size of its text.
  constexpr std::size_t kLongestParsed = std::size_t{128} << 10U;
  if (text.size() > kLongestParsed) return Tag("pre", "", text);
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(document.get()),
                                                                     cmark_iter_free);
  Html html;
  for (cmark_event_type event = cmark_iter_next(walk.get()); event != CMARK_EVENT_DONE;
       event = cmark_iter_next(walk.get())) {
    cmark_node* node = cmark_iter_get_node(walk.get());
    html += event == CMARK_EVENT_ENTER ? Entering(node) : Leaving(node);
  }
  return html;
}

}  // namespace bottega::markdown
