#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/system/descriptor.hpp"

namespace bottega {

namespace fs = std::filesystem;

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;
inline constexpr std::size_t kMaxDocumentBytes = 32 * kMebibyte;

std::string ReadBytes(const fs::path& path);

/// Reads UTF-8 text as it is saved. Refuses other encodings, and anything over `limit`.
std::string ReadSavedText(const Descriptor& file, const std::string& name, std::size_t limit);
std::string ReadSavedText(const fs::path& path, std::size_t limit = kMaxDocumentBytes);

/// The same, without a byte-order mark and with "\n" for every line end.
std::string ReadText(const fs::path& path, std::size_t limit = kMaxDocumentBytes);

/// At most the last `size` bytes.
std::string ReadTail(const fs::path& path, std::size_t size);

enum class Durability {
  kSynced,  ///< On the disk before the call returns.
  kCached,  ///< Survives bottega's death, but perhaps not the machine's.
};

/// Replaces the file in one step: a reader sees all of the old content or all of the new.
void WriteFile(const fs::path& path, std::string_view content,
               Durability durability = Durability::kCached);

void AppendToFile(const fs::path& path, std::string_view content);

/// Empty when the file is missing.
std::string FirstLineOf(const fs::path& file);
/// Up to any NUL. Empty when the file is missing, as one is that another process has just removed.
std::string TextIfThere(const fs::path& file);

/// Removes a file, or a folder with all that is in it, read-only folders too.
void RemoveTree(const fs::path& path);

/// `path`, or with "-2" and so on added if that is taken.
fs::path FreePath(const fs::path& path);

/// Makes the names in a directory durable.
void SyncDirectory(const fs::path& directory);

/// The entries in name order; none when the directory does not exist.
std::vector<fs::path> ListDirectory(const fs::path& directory);

/// Whether `path` is `directory` or lies below it, by their spelling alone.
bool IsWithin(const fs::path& path, const fs::path& directory);

/// A new directory that only its owner can enter. It is deleted with all that it holds.
class TemporaryDirectory {
 public:
  explicit TemporaryDirectory(const std::string& prefix = "bottega");
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  const fs::path& path() const { return path_; }
  /// Leaves the directory in place.
  fs::path Release();

 private:
  fs::path path_;
};

}  // namespace bottega
