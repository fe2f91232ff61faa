#include "core/system/lock.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <thread>
#include <tuple>
#include <utility>

#include "core/system/interrupt.hpp"

namespace bottega {
namespace {

constexpr off_t kOwnerByte = 0;
constexpr off_t kKeepersByte = 1;

// Open-file-description locks belong to the open file, as flock's do, and can also be tested
// without being taken, so `show` never makes a `run` refuse.
flock RegionAt(off_t byte) {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

bool TryLock(const Descriptor& file, off_t byte, Sharing sharing = Sharing::kExclusive) {
  flock region = RegionAt(byte);
  if (sharing == Sharing::kShared) region.l_type = F_RDLCK;
  if (::fcntl(file.get(), F_OFD_SETLK, &region) == 0) return true;
  if (errno == EAGAIN || errno == EACCES) return false;
  throw SystemError("take a lock");
}

void WaitForLock(const Descriptor& file, off_t byte) {
  flock region = RegionAt(byte);
  while (::fcntl(file.get(), F_OFD_SETLKW, &region) != 0) {
    if (errno != EINTR) throw SystemError("take a lock");
    ThrowIfInterrupted();
  }
}

/// Closing is not enough: a child that another thread is starting shares the file until its exec.
void Unlock(const Descriptor& file, off_t byte) {
  flock region = RegionAt(byte);
  region.l_type = F_UNLCK;
  ::fcntl(file.get(), F_OFD_SETLK, &region);
}

}  // namespace

PatientLock::PatientLock(const fs::path& path, std::uint32_t number, Sharing sharing)
    : number_(number) {
  fs::create_directories(path.parent_path());
  file_ = Descriptor::Open(path, O_RDWR | O_CREAT);
  while (!TryLock(file_, number_, sharing)) AwaitNextTry();
}

PatientLock::~PatientLock() { Unlock(file_, number_); }

void AwaitNextTry() {
  constexpr std::chrono::milliseconds kPause{20};
  ThrowIfInterrupted();
  std::this_thread::sleep_for(kPause);
}

FileLock::FileLock(const fs::path& path) {
  fs::create_directories(path.parent_path());
  file_ = Descriptor::Open(path, O_RDWR | O_CREAT);
  WaitForLock(file_, kOwnerByte);
}

NodeLock::NodeLock(Descriptor owner, Descriptor keepers)
    : owner_(std::move(owner)), keepers_(std::move(keepers)) {}

std::optional<NodeLock> NodeLock::Acquire(const fs::path& path, Reporter& reporter) {
  Descriptor owner = Descriptor::Open(path, O_RDWR | O_CREAT);
  if (!TryLock(owner, kOwnerByte)) return std::nullopt;
  // The file is one byte long while it is held, which needs no free space on the disk.
  if (fs::file_size(path) > 0) reporter.Progress("reclaiming the lock of a bottega that is gone");
  Descriptor keepers = Descriptor::Open(path, O_RDWR);
  WaitForLock(keepers, kKeepersByte);
  owner.Truncate(1);
  return NodeLock(std::move(owner), std::move(keepers));
}

bool NodeLock::IsHeld(const fs::path& path) {
  if (!fs::exists(path)) return false;
  flock region = RegionAt(kOwnerByte);
  const Descriptor file = Descriptor::Open(path, O_RDONLY);
  return ::fcntl(file.get(), F_OFD_GETLK, &region) == 0 && region.l_type != F_UNLCK;
}

NodeLock& NodeLock::operator=(NodeLock&& other) noexcept {
  NodeLock released(std::move(other));
  std::swap(owner_, released.owner_);
  std::swap(keepers_, released.keepers_);
  return *this;
}

NodeLock::~NodeLock() {
  if (!owner_.is_open()) return;
  std::ignore = ::ftruncate(owner_.get(), 0);
  Unlock(owner_, kOwnerByte);
}

}  // namespace bottega
