#include "core/system/bounded_log.hpp"

#include <fcntl.h>

#include <fmt/core.h>

namespace bottega {
namespace {

constexpr std::size_t kKeptStart = BoundedLog::kLimit / 2;
/// Half of the room that is left, so that a byte is moved about once however long the output is.
constexpr std::size_t kKeptEnd = BoundedLog::kLimit / 4;

bool StartsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

std::string NoteOfCut(std::size_t bytes) {
  return fmt::format("\n[bottega cut {} bytes here, to keep this log within {} MiB]\n", bytes,
                     BoundedLog::kLimit / kMebibyte);
}

}  // namespace

BoundedLog::BoundedLog(const fs::path& path, const Masker& masker)
    : file_(Descriptor::Open(path, O_RDWR | O_CREAT | O_TRUNC)), masker_(masker) {}

// Masking comes first: the part of a secret that a cut left would no longer be recognized.
void BoundedLog::Write(std::string_view bytes) {
  if (masker_.empty()) return Append(bytes);
  pending_ += bytes;
  Append(masker_.MaskSettled(pending_));
}

void BoundedLog::Finish() {
  Append(masker_.Mask(pending_));
  pending_.clear();
}

void BoundedLog::Append(std::string_view masked) {
  while (!masked.empty()) {
    if (size_ == kLimit) CutMiddle();
    const std::string_view fitting = masked.substr(0, kLimit - size_);
    file_.Write(fitting);
    size_ += fitting.size();
    masked.remove_prefix(fitting.size());
  }
}

void BoundedLog::CutMiddle() {
  if (cut_bytes_ == 0) note_start_ = note_end_ = BoundaryAfter(kKeptStart);
  const std::size_t kept_from = BoundaryAfter(size_ - kKeptEnd);
  cut_bytes_ += kept_from - note_end_;
  const std::string note = NoteOfCut(cut_bytes_);
  file_.Seek(note_start_);
  file_.Write(note);
  note_end_ = note_start_ + note.size();
  MoveEnd(kept_from, note_end_);
}

std::size_t BoundedLog::BoundaryAfter(std::size_t offset) const {
  file_.Seek(offset);
  file_.ReadSome([&](std::string_view bytes) {
    const std::size_t line_end = bytes.find('\n');
    const auto character = std::ranges::find_if(bytes, StartsCharacter) - bytes.begin();
    offset += line_end != std::string_view::npos ? line_end + 1 : character;
  });
  return offset;
}

void BoundedLog::MoveEnd(std::size_t from, std::size_t to) {
  const auto move = [&](std::string_view bytes) {
    file_.Seek(to);
    file_.Write(bytes);
    from += bytes.size();
    to += bytes.size();
  };
  file_.Seek(from);
  while (file_.ReadSome(move)) file_.Seek(from);
  file_.Truncate(to);
  file_.Seek(to);
  size_ = to;
}

}  // namespace bottega
