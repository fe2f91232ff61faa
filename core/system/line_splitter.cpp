#include "core/system/line_splitter.hpp"

namespace bottega {

void LineSplitter::Write(std::string_view bytes) {
  for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
    const std::string_view line = bytes.substr(0, end);
    if (held_.empty() && !too_long_ && line.size() <= limit_) {
      on_line_(line);
    } else {
      Hold(line);
      EndLine();
    }
    bytes.remove_prefix(end + 1);
  }
  Hold(bytes);
}

void LineSplitter::Finish() {
  if (!held_.empty() || too_long_) EndLine();
}

void LineSplitter::Hold(std::string_view part) {
  too_long_ = too_long_ || held_.size() + part.size() > limit_;
  if (!too_long_) held_ += part;
}

void LineSplitter::EndLine() {
  if (too_long_) {
    ++dropped_;
  } else {
    on_line_(held_);
  }
  held_.clear();
  too_long_ = false;
}

}  // namespace bottega
