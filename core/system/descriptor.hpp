#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace bottega {

/// Takes bytes as they arrive.
using Sink = std::function<void(std::string_view)>;

/// Owns one file descriptor. All are close-on-exec from birth.
class Descriptor {
 public:
  Descriptor() = default;
  /// Throws, naming `name`, when `fd` is the -1 of a failed call.
  Descriptor(int fd, std::string name);
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  static Descriptor Open(const std::string& path, int flags);
  /// A file that lives in memory, ready to be read from its start.
  static Descriptor InMemory(std::string_view content = {});
  static Descriptor StandardInput();
  static Descriptor StandardOutput();

  int get() const { return fd_; }
  bool is_open() const { return fd_ >= 0; }
  void Close();
  /// Gives up ownership: the descriptor stays open for good.
  int Release();

  void Write(std::string_view bytes) const;
  void Sync() const;
  void Truncate(std::size_t size) const;
  void Seek(std::size_t offset) const;
  /// Reads once. False at the end of input.
  bool ReadSome(const Sink& sink) const;
  void ReadAll(const Sink& sink) const;
  std::string ReadAll() const;

 private:
  int fd_ = -1;
  std::string name_;
};

struct Pipe {
  Descriptor reader;
  Descriptor writer;
  static Pipe Make();
  /// One that carries bytes both ways, and can be shut down from either end.
  static Pipe MakeSocket();
};

/// Opens /dev/null on whichever of stdin, stdout and stderr is closed. Otherwise the next file
/// opened would take its number, and what is printed would land in that file.
void ReserveStandardDescriptors();

}  // namespace bottega
