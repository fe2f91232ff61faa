#pragma once

#include "core/system/masker.hpp"

namespace bottega {

/// A masked log that never grows past kLimit. Each time that it is full, its middle gives way to a
/// line that says how much is gone, so it has its start and its latest output while it is written.
class BoundedLog {
 public:
  static constexpr std::size_t kLimit = 32 * kMebibyte;

  BoundedLog(const fs::path& path, const Masker& masker);
  void Write(std::string_view bytes);
  /// Writes what was held back.
  void Finish();

 private:
  void Append(std::string_view masked);
  void CutMiddle();
  /// The start of the next line, or of the next character if no line starts soon.
  std::size_t BoundaryAfter(std::size_t offset) const;
  /// Makes the bytes from `from` on follow `to`, and the file end with them.
  void MoveEnd(std::size_t from, std::size_t to);

  Descriptor file_;
  const Masker& masker_;
  std::string pending_;
  std::size_t size_ = 0;
  std::size_t cut_bytes_ = 0;
  /// Where the line about the cut starts and ends.
  std::size_t note_start_ = 0;
  std::size_t note_end_ = 0;
};

}  // namespace bottega
