#include "core/system/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <utility>

#include <fmt/core.h>

#include "core/system/error.hpp"
#include "core/system/text.hpp"

namespace bottega {

std::string ReadBytes(const fs::path& path) {
  const Descriptor file = Descriptor::Open(path, O_RDONLY);
  std::error_code is_no_plain_file;
  const std::size_t size = fs::file_size(path, is_no_plain_file);
  std::string bytes;
  // Growing as it is read, a large file would take twice its size.
  if (!is_no_plain_file) bytes.reserve(size);
  file.ReadAll([&](std::string_view more) { bytes += more; });
  return bytes;
}

std::string ReadSavedText(const Descriptor& file, const std::string& name, std::size_t limit) {
  std::string text;
  file.ReadAll([&](std::string_view bytes) {
    text += bytes;
    if (text.size() <= limit) return;
    throw Refused(fmt::format("{} is over the limit of {} MiB", name, limit / kMebibyte),
                  "shorten it; long material can go in a file in the repository");
  });
  RequireUtf8(text, name);
  return text;
}

std::string ReadSavedText(const fs::path& path, std::size_t limit) {
  return ReadSavedText(Descriptor::Open(path, O_RDONLY), path, limit);
}

std::string ReadText(const fs::path& path, std::size_t limit) {
  return Normalized(ReadSavedText(path, limit));
}

std::string ReadTail(const fs::path& path, std::size_t size) {
  const Descriptor file = Descriptor::Open(path, O_RDONLY);
  const std::size_t whole = fs::file_size(path);
  file.Seek(whole - std::min(whole, size));
  return file.ReadAll();
}

void WriteFile(const fs::path& path, std::string_view content, Durability durability) {
  const fs::path draft = fmt::format("{}.{}.tmp", path.string(), ::gettid());
  try {
    const Descriptor file(
        ::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666), path);
    file.Write(content);
    if (durability == Durability::kSynced) file.Sync();
    if (::rename(draft.c_str(), path.c_str()) != 0) throw SystemError("write " + path.string());
  } catch (const Error&) {
    ::unlink(draft.c_str());
    throw;
  }
  if (durability == Durability::kSynced) SyncDirectory(path.parent_path());
}

void AppendToFile(const fs::path& path, std::string_view content) {
  Descriptor::Open(path, O_WRONLY | O_CREAT | O_APPEND).Write(content);
}

std::string FirstLineOf(const fs::path& file) {
  std::string line;
  std::getline(std::ifstream(file), line);
  return line;
}

std::string TextIfThere(const fs::path& file) {
  std::string text;
  std::getline(std::ifstream(file), text, '\0');
  return text;
}

void RemoveTree(const fs::path& path) {
  std::error_code read_only;
  fs::remove_all(path, read_only);
  if (!read_only) return;
  const auto open_up = [](const fs::directory_entry& entry) {
    if (!fs::is_directory(entry.symlink_status())) return;
    fs::permissions(entry, fs::perms::owner_all, fs::perm_options::add);
  };
  open_up(fs::directory_entry(path));
  for (const auto& entry : fs::recursive_directory_iterator(path)) open_up(entry);
  fs::remove_all(path);
}

fs::path FreePath(const fs::path& path) {
  fs::path free = path;
  for (int n = 2; fs::exists(fs::symlink_status(free)); ++n)
    free = fmt::format("{}-{}", path.string(), n);
  return free;
}

void SyncDirectory(const fs::path& directory) {
  // Some file systems cannot sync a directory; the file's own content is safe regardless.
  ::fsync(Descriptor::Open(directory, O_RDONLY | O_DIRECTORY).get());
}

std::vector<fs::path> ListDirectory(const fs::path& directory) {
  if (!fs::is_directory(directory)) return {};
  std::vector<fs::path> entries(fs::directory_iterator(directory), {});
  std::ranges::sort(entries, {}, &fs::path::native);
  return entries;
}

bool IsWithin(const fs::path& path, const fs::path& directory) {
  const fs::path relative = path.lexically_relative(directory);
  return !relative.empty() && *relative.begin() != "..";
}

TemporaryDirectory::TemporaryDirectory(const std::string& prefix) {
  std::string pattern = fs::temp_directory_path() / (prefix + "-XXXXXX");
  if (::mkdtemp(pattern.data()) == nullptr) throw SystemError("create " + pattern);
  path_ = fs::canonical(pattern);
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

fs::path TemporaryDirectory::Release() { return std::exchange(path_, {}); }

}  // namespace bottega
