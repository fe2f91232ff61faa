#pragma once

#include <string>
#include <string_view>

#include "core/system/descriptor.hpp"

namespace bottega {

/// Cuts a stream into lines in bounded memory. A line over the limit is counted and dropped.
class LineSplitter {
 public:
  LineSplitter(Sink on_line, std::size_t limit) : on_line_(std::move(on_line)), limit_(limit) {}

  void Write(std::string_view bytes);
  /// Passes on a last line that has no line feed.
  void Finish();

  int dropped() const { return dropped_; }

 private:
  void Hold(std::string_view part);
  void EndLine();

  Sink on_line_;
  std::size_t limit_;
  std::string held_;
  bool too_long_ = false;
  int dropped_ = 0;
};

}  // namespace bottega
