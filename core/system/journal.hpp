#pragma once

#include "core/system/clock.hpp"
#include "core/system/json_file.hpp"
#include "core/system/reporter.hpp"

namespace bottega {

/// An append-only file of JSON objects, one a line, each with a version, a time and a type.
/// Writers hold a lock; readers need none.
class Journal {
 public:
  static constexpr int kVersion = 3;

  explicit Journal(fs::path path, Durability durability = Durability::kSynced)
      : path_(std::move(path)), durability_(durability) {}

  using Visitor = std::function<void(const std::string& type, const json::value& entry)>;

  /// Visits each entry in order. A last line that a crash cut short is passed over; damage
  /// anywhere else is refused.
  void Read(const Visitor& visit);

  /// Call Read first. When this returns, a synced entry is on the disk. A torn last line is moved
  /// to "<journal>.torn" beforehand.
  void Append(const std::string& type, const json::value& entry, EpochSeconds time);

  /// Call before Append, which sets a torn last line aside.
  void WarnIfTorn(Reporter& reporter) const;
  /// The bytes that hold whole entries.
  std::size_t size() const { return size_; }

 private:
  void ReadEntry(const json::value& entry, const Visitor& visit) const;

  fs::path path_;
  Durability durability_;
  std::size_t size_ = 0;
  std::string torn_;
  bool lacks_line_end_ = false;
};

}  // namespace bottega
