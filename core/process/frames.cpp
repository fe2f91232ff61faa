#include "core/process/frames.hpp"

#include <charconv>

#include <fmt/core.h>

namespace bottega {
namespace {

constexpr std::string_view kFrameMark = "bottega-frame/1 ";
constexpr std::size_t kLongestHeader = 64;

}  // namespace

std::string Framed(FrameKind kind, std::string_view bytes) {
  return fmt::format("{}{}{}\n{}\n", kFrameMark, static_cast<char>(kind), bytes.size(), bytes);
}

std::optional<FrameReader::Header> FrameReader::HeaderIn(std::string_view line) const {
  const std::size_t mark = line.rfind(kFrameMark);
  if (mark == std::string_view::npos) return std::nullopt;
  line.remove_prefix(mark + kFrameMark.size());
  if (line.empty()) return std::nullopt;
  Header header{static_cast<FrameKind>(line.front()), 0};
  const auto [end, error] =
      std::from_chars(line.data() + 1, line.data() + line.size(), header.size);
  const bool is_whole = error == std::errc() && end == line.data() + line.size();
  return is_whole && header.size <= limit_ ? std::optional(header) : std::nullopt;
}

void FrameReader::Write(std::string_view bytes) {
  pending_ += bytes;
  std::string_view rest = pending_;
  for (;;) {
    if (header_) {
      if (rest.size() <= header_->size) break;  // Its line feed is part of it.
      on_frame_(header_->kind, rest.substr(0, header_->size));
      rest.remove_prefix(header_->size);
    }
    const std::size_t end = rest.find('\n');
    header_.reset();
    if (end == std::string_view::npos) {
      rest.remove_prefix(rest.size() - std::min(rest.size(), kLongestHeader));
      break;
    }
    header_ = HeaderIn(rest.substr(0, end));
    rest.remove_prefix(end + 1);
  }
  pending_.erase(0, pending_.size() - rest.size());
}

}  // namespace bottega
