#include "core/forge/own_part.hpp"

#include "core/system/text.hpp"

namespace bottega {
namespace {

constexpr std::string_view kBegin = "<!-- bottega:begin -->";
constexpr std::string_view kEnd = "<!-- bottega:end -->";

}  // namespace

std::string AsOwnPart(const std::string& text) {
  std::string part = WithoutMarks(TrimEnd(text));
  part.insert(std::min(part.find('\n'), part.size()), " " + std::string(kBegin));
  return part.append("\n").append(kEnd);
}

bool HasOwnPart(const std::string& body) {
  const std::size_t begin = body.find(kBegin);
  return begin != std::string::npos && body.find(kEnd, begin) != std::string::npos;
}

std::string WithOwnPart(const std::string& body, const std::string& text) {
  if (Trim(body).empty()) return AsOwnPart(text);
  if (!HasOwnPart(body)) return std::string(TrimEnd(body)) + "\n\n" + AsOwnPart(text);
  const std::size_t begin = body.find(kBegin);
  const std::size_t end = body.find(kEnd, begin) + kEnd.size();
  return body.substr(0, body.rfind('\n', begin) + 1) + AsOwnPart(text) + body.substr(end);
}

std::string WithoutMarks(std::string_view text) {
  return ReplaceAll(text, "<!-- bottega:", "<!-- bottega :");
}

}  // namespace bottega
