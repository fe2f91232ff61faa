#include "quirks.hpp"

#include <bit>

namespace bottega::gitea {
namespace {

constexpr std::string_view kPage = "&page=";

void AppendEscape(std::string& text, unsigned unit) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  text += "\\u";
  for (const unsigned shift : {12U, 8U, 4U, 0U}) text += kDigits[(unit >> shift) & 0xFU];
}

/// Gitea 1.25 garbles a character whose bytes straddle two of its reads. Escapes come through
/// whole.
std::string InAscii(std::string_view json) {
  std::string ascii;
  for (std::size_t at = 0; at < json.size();) {
    const auto lead = static_cast<unsigned char>(json[at++]);
    const int size = std::countl_one(lead);
    if (size == 0) {
      ascii += static_cast<char>(lead);
      continue;
    }
    unsigned point = lead & (0x7FU >> static_cast<unsigned>(size));
    int read = 1;
    for (;
         read < size && at < json.size() && (static_cast<unsigned char>(json[at]) & 0xC0U) == 0x80U;
         ++read)
      point = point << 6U | (static_cast<unsigned char>(json[at++]) & 0x3FU);
    if (size == 1 || read < size || point > 0x10FFFFU) point = 0xFFFDU;
    if (point > 0xFFFFU) {
      AppendEscape(ascii, 0xD800U + ((point - 0x10000U) >> 10U));
      point = 0xDC00U + (point & 0x3FFU);
    }
    AppendEscape(ascii, point);
  }
  return ascii;
}

/// A page is a list, or an object around one.
std::int64_t RowsIn(const std::string& body) {
  boost::system::error_code error;
  const sdk::json::value page = sdk::json::parse(body, error, {}, sdk::LenientParsing());
  if (page.is_array()) return std::ssize(page.get_array());
  if (!page.is_object()) return 0;
  for (const auto& member : page.get_object()) {
    if (member.value().is_array()) return std::ssize(member.value().get_array());
  }
  return 0;
}

/// Many lists give a total and no link to their next page.
void AddNextLink(std::string path, rest::Response& response) {
  const std::size_t name = path.find(kPage);
  const auto total = rest::NumberIn(response.Header("x-total-count"));
  if (name == std::string::npos || !total || response.headers.contains("link")) return;

  const std::size_t start = name + kPage.size();
  const std::size_t length = path.find('&', start) - start;
  const std::int64_t page = rest::NumberIn(path.substr(start, length)).value_or(1);
  // The server sets the size of a page, and only a full one shows it.
  const std::int64_t rows = RowsIn(response.body);
  if (rows == 0 || rows * page >= *total) return;
  path.replace(start, length, std::to_string(page + 1));
  response.headers["link"] = "<" + path + ">; rel=\"next\"";
}

class Quirks : public rest::Transport {
 public:
  explicit Quirks(std::unique_ptr<rest::Transport> inner) : inner_(std::move(inner)) {}

  rest::Response Send(const rest::Request& request) override {
    rest::Request escaped = request;
    escaped.body = InAscii(request.body);
    rest::Response response = inner_->Send(escaped);
    AddNextLink(request.path, response);
    return response;
  }

 private:
  std::unique_ptr<rest::Transport> inner_;
};

}  // namespace

std::unique_ptr<rest::Transport> WithQuirks(std::unique_ptr<rest::Transport> transport) {
  return std::make_unique<Quirks>(std::move(transport));
}

}  // namespace bottega::gitea
