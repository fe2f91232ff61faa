#include "core/system/descriptor.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <utility>

#include "core/system/error.hpp"

namespace bottega {

Descriptor::Descriptor(int fd, std::string name) : fd_(fd), name_(std::move(name)) {
  if (fd_ < 0) throw SystemError("open " + name_);
}

Descriptor::Descriptor(Descriptor&& other) noexcept
    : fd_(other.Release()), name_(std::move(other.name_)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(fd_, other.fd_);
  std::swap(name_, other.name_);
  return *this;
}

Descriptor::~Descriptor() { Close(); }

Descriptor Descriptor::Open(const std::string& path, int flags) {
  return {::open(path.c_str(), flags | O_CLOEXEC, 0666), path};
}

Descriptor Descriptor::InMemory(std::string_view content) {
  Descriptor file(::memfd_create("bottega", MFD_CLOEXEC | MFD_ALLOW_SEALING), "a file in memory");
  file.Write(content);
  file.Seek(0);
  return file;
}

Descriptor Descriptor::StandardInput() {
  return {::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "stdin"};
}

Descriptor Descriptor::StandardOutput() {
  return {::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "stdout"};
}

void Descriptor::Close() {
  if (is_open()) ::close(Release());
}

int Descriptor::Release() { return std::exchange(fd_, -1); }

void Descriptor::Write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(fd_, bytes.data(), bytes.size()));
    if (written < 0) throw SystemError("write " + name_);
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void Descriptor::Sync() const {
  if (::fdatasync(fd_) != 0) throw SystemError("write " + name_);
}

void Descriptor::Truncate(std::size_t size) const {
  if (::ftruncate(fd_, static_cast<off_t>(size)) != 0) throw SystemError("write " + name_);
}

void Descriptor::Seek(std::size_t offset) const {
  if (::lseek(fd_, static_cast<off_t>(offset), SEEK_SET) < 0) throw SystemError("read " + name_);
}

bool Descriptor::ReadSome(const Sink& sink) const {
  std::array<char, 65536> buffer;
  const ssize_t count = TEMP_FAILURE_RETRY(::read(fd_, buffer.data(), buffer.size()));
  if (count < 0) throw SystemError("read " + name_);
  if (count > 0) sink({buffer.data(), static_cast<std::size_t>(count)});
  return count > 0;
}

void Descriptor::ReadAll(const Sink& sink) const {
  while (ReadSome(sink)) {
  }
}

std::string Descriptor::ReadAll() const {
  std::string all;
  ReadAll([&](std::string_view bytes) { all += bytes; });
  return all;
}

Pipe Pipe::Make() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw SystemError("open a pipe");
  return {.reader = {ends[0], "a pipe"}, .writer = {ends[1], "a pipe"}};
}

Pipe Pipe::MakeSocket() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw SystemError("open a socket");
  }
  return {.reader = {ends[0], "a socket"}, .writer = {ends[1], "a socket"}};
}

void ReserveStandardDescriptors() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(fd, F_GETFD) < 0) ::open("/dev/null", O_RDWR);
  }
}

}  // namespace bottega
