// Several streams in one, in a form that survives a launcher which buffers by the line and adds
// lines of its own.
#pragma once

#include <optional>

#include "core/system/descriptor.hpp"

namespace bottega {

enum class FrameKind : char {
  kOrders = 'j',
  kInput = 'i',
  kBegun = 'b',
  kOutput = 'o',
  kError = 'e',
  kEnding = 'z',
};

std::string Framed(FrameKind kind, std::string_view bytes);

class FrameReader {
 public:
  using FrameSink = std::function<void(FrameKind, std::string_view)>;

  /// A frame that says it is over `limit` bytes is passed over, like all that is no frame.
  FrameReader(FrameSink on_frame, std::size_t limit)
      : on_frame_(std::move(on_frame)), limit_(limit) {}

  void Write(std::string_view bytes);

 private:
  struct Header {
    FrameKind kind;
    std::size_t size;
  };

  std::optional<Header> HeaderIn(std::string_view line) const;

  FrameSink on_frame_;
  std::size_t limit_;
  std::string pending_;
  std::optional<Header> header_;
};

}  // namespace bottega
